#pragma once

#include <span>
#include <string>
#include <string_view>

#include "cli/manual/command_spec.hpp"

namespace meshkiln {

/// meshkiln(1), in roff. `version` is the number alone. The program's footer gives the examples; a
/// paragraph of it that starts with "Exit status" gives way to the page's own section.
std::string manPage(const CommandSpec& program, std::span<const CommandSpec> commands,
                    std::string_view version);

}  // namespace meshkiln
