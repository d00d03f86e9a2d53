#pragma once

// What may be typed at each place of a command line, whatever the shell.

#include <string>
#include <vector>

#include "cli/manual/command_spec.hpp"

namespace meshkiln {

struct Offer {
  enum class Paths { None, Files, Folders };

  std::vector<std::string> words{};  // None needs quotes in a shell.
  Paths paths = Paths::None;
};

/// One left side of an argument such as KEY=VALUE, and what may follow its sign.
struct PairOffer {
  std::string key;
  std::string help;
  Offer values;
};

Offer offerFor(const OptionSpec& option);

/// For any of the command's positionals.
Offer positionalOffer(const CommandSpec& command);

/// Empty unless the option takes a pair.
std::vector<PairOffer> pairsFor(const CommandSpec& command, const OptionSpec& option);

}  // namespace meshkiln
