#pragma once

// What completion can suggest at each place of a command line, whatever the shell.

#include <string>
#include <vector>

#include "cli/manual/command_spec.hpp"

namespace meshkiln {

struct Candidates {
  enum class Paths { None, Files, Folders };

  std::vector<std::string> words{};  // None needs quotes in a shell.
  Paths paths = Paths::None;
};

/// One left side of an argument such as KEY=VALUE, and what may follow its equals sign.
struct KeyCandidate {
  std::string key;
  std::string help;
  Candidates values;
};

/// For the value of an option.
Candidates valueCandidates(const OptionSpec& option);

/// For any of the command's positionals.
Candidates positionalCandidates(const CommandSpec& command);

/// Empty unless the option takes KEY=VALUE or KIND=PATH.
std::vector<KeyCandidate> keyCandidates(const CommandSpec& command, const OptionSpec& option);

}  // namespace meshkiln
