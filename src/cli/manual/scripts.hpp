#pragma once

#include <span>
#include <string>

#include "cli/manual/command_spec.hpp"

namespace meshkiln {

std::string bashScript(std::span<const CommandSpec> commands);
std::string zshScript(std::span<const CommandSpec> commands);
std::string fishScript(std::span<const CommandSpec> commands);

}  // namespace meshkiln
