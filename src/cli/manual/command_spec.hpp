#pragma once

#include <string>
#include <vector>

namespace meshkiln {

struct OptionSpec {
  /// "-o", "--output". A positional's is PRESET, FILE, DIR, NAME (a built-in) or SHELL.
  std::vector<std::string> names;
  /// Empty for a switch. "a|b|c" lists choices; a part with a capital, such as N or X,Z, is not a choice.
  /// PATH, OUT, PNG and FILE mean a file, DIR a folder, KEY=VALUE a preset key and KIND=PATH a map.
  std::string placeholder;
  std::string help;
};

/// A subcommand, or the program. One that is named after a shape completes only that shape's presets
/// and keys.
struct CommandSpec {
  std::string name;
  std::string summary;
  std::string footer;  // Paragraphs. Indented lines are examples.
  std::vector<OptionSpec> positionals;
  std::vector<OptionSpec> options;
};

}  // namespace meshkiln
