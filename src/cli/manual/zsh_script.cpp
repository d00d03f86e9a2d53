#include <fmt/format.h>

#include "cli/manual/candidates.hpp"
#include "cli/manual/completions.hpp"
#include "cli/manual/strings.hpp"

namespace meshkiln {
namespace {

/// Shell code that adds the matches; empty if there are none.
std::string codeFor(const Candidates& candidates) {
  std::vector<std::string> parts;
  if (!candidates.words.empty())
    parts.push_back(shellQuoted("values:value:(" + joinedBy(candidates.words, " ") + ")"));
  if (candidates.paths == Candidates::Paths::Files) parts.emplace_back("files:file:_files");
  if (candidates.paths == Candidates::Paths::Folders)
    parts.emplace_back("'directories:folder:_path_files -/'");
  return parts.empty() ? "" : "_alternative " + joinedBy(parts, " ");
}

/// The end of a specification for _arguments.
std::string valueSpec(const std::string& placeholder, const std::string& code) {
  return fmt::format(":{}:{}", backslashed(placeholder, ":"),
                     code.empty() ? " " : "{" + backslashed(code, ":") + "}");
}

std::string menuItem(const std::string& word, const std::string& help) {
  return fmt::format("\n    {}", shellQuoted(word + ":" + backslashed(help, "\\")));
}

std::string zshPairsFunction(const std::string& name, std::span<const KeyCandidate> pairs) {
  std::string keys, branches;
  for (const KeyCandidate& pair : pairs) {
    keys += menuItem(pair.key, pair.help);
    const std::string code = codeFor(pair.values);
    if (!code.empty()) branches += fmt::format("    {}) {} ;;\n", pair.key, code);
  }
  return fmt::format(R"(
{}() {{
  local -a keys=({}
  )
  compset -P 1 '*=' || {{ _describe key keys -S =; return }}
  case ${{${{IPREFIX%=}}##*=}} in
{}    *) _message value ;;
  esac
}}
)",
                     name, keys, branches);
}

std::string commandFunctions(const CommandSpec& command) {
  std::string helpers, specs;
  const auto add = [&](const std::string& spec) { specs += " \\\n    " + shellQuoted(spec); };
  for (const OptionSpec& option : command.options) {
    std::string code = codeFor(valueCandidates(option));
    if (const std::vector<KeyCandidate> pairs = keyCandidates(command, option); !pairs.empty()) {
      code = fmt::format("_meshkiln_{}{}", command.name, option.names.back());
      helpers += zshPairsFunction(code, pairs);
    }
    const bool isSwitch = option.placeholder.empty();
    for (const std::string& name : option.names) {
      const std::string_view joint = name.starts_with("--") ? "=" : "+";
      // Any flag may come again, and the later wins.
      add(fmt::format("*{}{}[{}]{}", name, isSwitch ? "" : joint,
                      backslashed(firstSentence(option.help), "[]:\\"),
                      isSwitch ? "" : valueSpec(option.placeholder, code)));
    }
  }
  if (!command.positionals.empty())
    add("*" + valueSpec(command.positionals.front().names.front(), codeFor(positionalCandidates(command))));
  return fmt::format("{}\n_meshkiln_{}() {{\n  {}\n}}\n", helpers, command.name,
                     specs.empty() ? "_nothing" : "_arguments :" + specs);
}

}  // namespace

std::string zshScript(std::span<const CommandSpec> commands) {
  std::string functions, menu;
  for (const CommandSpec& command : commands) {
    functions += commandFunctions(command);
    menu += menuItem(command.name, firstSentence(command.summary));
  }
  return fmt::format(R"(#compdef meshkiln
# Completions of meshkiln for zsh. Save them as _meshkiln in a folder of $fpath, or source them after compinit.
{}
_meshkiln() {{
  local -a subcommands=({}
  )
  if ((CURRENT > 2)); then
    shift words
    ((CURRENT--))
    (($+functions[_meshkiln_$words[1]])) && _meshkiln_$words[1]
  elif [[ $PREFIX == -* ]]; then
    compadd -- --help --version
  else
    _describe subcommand subcommands
  fi
}}

if [[ $zsh_eval_context[-1] == loadautofunc ]]; then
  _meshkiln "$@"
else
  compdef _meshkiln meshkiln
fi
)",
                     functions, menu);
}

}  // namespace meshkiln
