#include <fmt/format.h>

#include "cli/manual/candidates.hpp"
#include "cli/manual/completions.hpp"
#include "cli/manual/strings.hpp"

namespace meshkiln {
namespace {

constexpr std::string_view kFishPreamble =
    R"(# Completions of meshkiln for fish. To use them: meshkiln completions fish | source

function __meshkiln_in
    set -l typed (commandline -opc)
    test "$typed[2]" = "$argv[1]"
end

complete -c meshkiln -e
complete -c meshkiln -f
complete -c meshkiln -n __meshkiln_in -l help -d 'Print the help'
complete -c meshkiln -n __meshkiln_in -l version -d 'Print the version'
)";

std::string fishQuoted(std::string_view text) {
  return "'" + backslashed(text, "\\'") + "'";
}

/// The flags of `complete` that give the matches.
std::string flagsFor(const Candidates& candidates) {
  std::vector<std::string> words = candidates.words;
  if (candidates.paths == Candidates::Paths::Folders)
    words.emplace_back("(__fish_complete_directories (commandline -ct) '')");
  const std::string files = candidates.paths == Candidates::Paths::Files ? " -F" : " -f";
  return words.empty() ? files : fmt::format("{} -a {}", files, fishQuoted(joinedBy(words, " ")));
}

std::string fishPairsFunction(const std::string& name, std::span<const KeyCandidate> pairs) {
  std::string keys, branches;
  for (const auto& [key, help, values] : pairs) {
    keys += fmt::format(" \\\n                {} {}", key, fishQuoted(help));
    std::vector<std::string> words = values.words;
    if (values.paths != Candidates::Paths::None) words.emplace_back("(__fish_complete_path \"$pair[2]\")");
    if (!words.empty())
      branches +=
          fmt::format("        case {0}=\n            printf '{0}=%s\\n' {1}\n", key, joinedBy(words, " "));
  }
  return fmt::format(R"(function {}
    set -l pair (commandline -ct | string replace -r -- '^--[^=]*=' '' | string split -m 1 =)
    switch "$pair[1]"(set -q pair[2]; and echo =; or echo '')
{}        case '*'
            printf '%s=\t%s\n'{}
    end
end
)",
                     name, branches, keys);
}

std::string optionLines(const CommandSpec& command, const OptionSpec& option, const std::string& start) {
  std::string function, line = start;
  for (const std::string& name : option.names)
    line += name.starts_with("--") ? " -l " + name.substr(2) : " -s " + name.substr(1);
  Candidates candidates = valueCandidates(option);
  if (const std::vector<KeyCandidate> pairs = keyCandidates(command, option); !pairs.empty()) {
    const std::string name = fmt::format("__meshkiln_{}{}", command.name, option.names.back());
    function = fishPairsFunction(name, pairs);
    candidates.words = {"(" + name + ")"};
  }
  if (!option.placeholder.empty()) line += " -r" + flagsFor(candidates);
  return fmt::format("{}{} -d {}\n", function, line, fishQuoted(firstSentence(option.help)));
}

}  // namespace

std::string fishScript(std::span<const CommandSpec> commands) {
  std::string text(kFishPreamble);
  for (const CommandSpec& command : commands) {
    text += fmt::format("\ncomplete -c meshkiln -n __meshkiln_in -a {} -d {}\n", command.name,
                        fishQuoted(firstSentence(command.summary)));
    const std::string start = fmt::format("complete -c meshkiln -n '__meshkiln_in {}'", command.name);
    text += start + flagsFor(positionalCandidates(command)) + "\n";
    for (const OptionSpec& option : command.options) text += optionLines(command, option, start);
  }
  return text;
}

}  // namespace meshkiln
