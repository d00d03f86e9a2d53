#pragma once

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "cli/manual/command_spec.hpp"

namespace meshkiln {

inline constexpr std::array<std::string_view, 3> kShellNames{"bash", "zsh", "fish"};

/// A script that the shell can source, or load from its folder of completions. Throws an InputError for
/// a shell that is not in `kShellNames`.
std::string completionsFor(std::string_view shell, std::span<const CommandSpec> commands);

std::string bashScript(std::span<const CommandSpec> commands);
std::string zshScript(std::span<const CommandSpec> commands);
std::string fishScript(std::span<const CommandSpec> commands);

}  // namespace meshkiln
