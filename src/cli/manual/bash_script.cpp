#include <fmt/format.h>

#include "cli/manual/candidates.hpp"
#include "cli/manual/completions.hpp"
#include "cli/manual/strings.hpp"

namespace meshkiln {
namespace {

/// Needs no bash-completion package. It reads COMP_LINE, because COMP_WORDS breaks at every equals sign.
constexpr std::string_view kBashCompleter = R"bash(
_meshkiln() {
  local line=${COMP_LINE:0:COMP_POINT} typed words='' paths='' flag='' word
  read -a typed <<<"$line"
  [[ $line == *[^\\][[:space:]] ]] && typed+=('')
  local count=${#typed[@]}
  local command=${typed[1]-} current=${typed[count-1]}
  ((count > 2)) || command=''
  if [[ $current == --*=* ]]; then
    flag=${current%%=*} current=${current#*=}
  elif [[ ${typed[count-2]} == -?* ]]; then
    flag=${typed[count-2]}
  fi
  if [[ $flag && $current == *=* ]] && _meshkiln_candidates "$command $flag ${current%%=*}"; then
    current=${current#*=}
  elif [[ $flag ]] && _meshkiln_candidates "$command $flag"; then
    :
  elif [[ $current == -* ]]; then
    _meshkiln_candidates "$command -"
  else
    _meshkiln_candidates "$command"
  fi

  # Readline replaces $2, which can start before the value or inside it: COMP_WORDBREAKS decides.
  local before='' inside=''
  if [[ $2 == *="$current" ]]; then
    before=${2%"$current"}
  elif [[ $current == *[:=]"$2" ]]; then
    inside=${current%"$2"}
  elif [[ $2 == *" "* || $current == *[\"\']* ]]; then
    current=$2
  fi
  COMPREPLY=()
  while IFS= read -r word; do COMPREPLY+=("$before${word#"$inside"}"); done < <(
    compgen -W "$words" -- "$current"
    [[ $paths ]] && compgen "$paths" -- "$current"
  )
  [[ $paths ]] && compopt -o filenames 2>/dev/null
  [[ ${COMPREPLY[0]-} == *= ]] && compopt -o nospace 2>/dev/null
  return 0
}

complete -F _meshkiln meshkiln
)bash";

/// A branch of the script's `case`. It matches `place`, then one of `flags` and `key` where there are any.
std::string branch(const std::string& place, std::span<const std::string> flags, const std::string& key,
                   const Candidates& candidates) {
  std::vector<std::string> patterns;
  for (const std::string& flag : flags)
    patterns.push_back(shellQuoted(fmt::format("{} {}{}{}", place, flag, key.empty() ? "" : " ", key)));
  if (flags.empty()) patterns.push_back(shellQuoted(place));
  std::string body = candidates.words.empty() ? "" : " words=" + shellQuoted(joinedBy(candidates.words, " "));
  if (candidates.paths != Candidates::Paths::None)
    body += candidates.paths == Candidates::Paths::Files ? " paths=-f" : " paths=-d";
  return fmt::format("    {}){} ;;\n", joinedBy(patterns, " | "), body);
}

}  // namespace

std::string bashScript(std::span<const CommandSpec> commands) {
  std::string branches = branch(" -", {}, "", {{"--help", "--version"}});
  Candidates names;
  for (const CommandSpec& command : commands) {
    names.words.push_back(command.name);
    std::vector<std::string> flags;
    for (const OptionSpec& option : command.options) {
      flags.insert(flags.end(), option.names.begin(), option.names.end());
      if (option.placeholder.empty()) continue;
      Candidates values = valueCandidates(option);
      std::string keyBranches;
      for (const KeyCandidate& pair : keyCandidates(command, option)) {
        values.words.push_back(pair.key + "=");
        keyBranches += branch(command.name, option.names, pair.key, pair.values);
      }
      branches += branch(command.name, option.names, "", values) + keyBranches;
    }
    branches += branch(command.name + " -", {}, "", {flags}) +
                branch(command.name, {}, "", positionalCandidates(command));
  }
  return fmt::format(R"(# Completions of meshkiln for bash. To use them: source <(meshkiln completions bash)

# Sets words and paths for "COMMAND [FLAG [KEY]]". Fails for a flag that takes no value.
_meshkiln_candidates() {{
  case $1 in
{}{}    *) return 1 ;;
  esac
}}
{})",
                     branch("", {}, "", names), branches, kBashCompleter);
}

}  // namespace meshkiln
