#include "cli/manual/completions.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace meshkiln {

std::string completionsFor(std::string_view shell, std::span<const CommandSpec> commands) {
  const std::string name = lowerCase(shell);
  if (name == "bash") return bashScript(commands);
  if (name == "zsh") return zshScript(commands);
  if (name == "fish") return fishScript(commands);
  throw InputError("{}: no completions for this shell; choose {}", printable(shell),
                   listChoices(kShellNames));
}

}  // namespace meshkiln
