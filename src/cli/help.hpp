#pragma once

#include <string>
#include <string_view>

#include "config/key.hpp"

namespace meshkiln {

struct CommandHelp {
  std::string_view summary;
  std::string_view footer;  // Examples, and what else follows the options.
};

/// `command` is a subcommand's name, or empty for the program itself.
CommandHelp helpFor(std::string_view command);

/// What a flag's argument looks like: "X,Z" or "glb|obj".
std::string placeholderFor(const Rule& rule);

/// An entry of --help: the label, with the text wrapped in a column beside it.
std::string helpRow(std::string_view label, std::string_view text);

}  // namespace meshkiln
