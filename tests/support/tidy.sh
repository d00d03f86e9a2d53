#!/usr/bin/env bash
# tidy.sh BUILD JOBS [FILE...]: runs clang-tidy once on each translation unit of BUILD, or on those that hold
# code from the FILEs' folders.
set -euo pipefail
build=$1

# A unity file is a list of #include lines, but the analyzer and several checks look only at the main file.
# So its sources are joined into one beside it, whose flags clang-tidy takes from the neighbour of that name.
join_sources() {
  sed -n 's/^#include "\(.*\)"$/\1/p' "$1" |
    xargs -d '\n' awk 'FNR == 1 { print "#line 1 \"" FILENAME "\"" } { print }'
}

# clang-tidy ignores #line when it reports, so this gives each finding its own file and line back.
relocate() {
  awk -F: -v OFS=: -v unit="$1" '
    NR == FNR { if (/^#line 1 "/) { name = substr($0, 10, length($0) - 10); start = NR }
                place[NR] = name ? name ":" (NR - start) : unit ":" NR; next }
    $1 == unit && $2 in place { $1 = ""; $2 = place[$2]; print substr($0, 2); next }
    !/ warnings?( and .*)? generated\.$/' "$1" -
}

tidy() {
  local unit=$1
  if [[ $unit == *.cxx ]]; then
    unit=${unit%.cxx}.cpp
    join_sources "$1" >"$unit"
  fi
  clang-tidy -p "$build" --quiet "$unit" 2>&1 | relocate "$unit"
}

# wanted UNIT FILE...
wanted() {
  local file folder
  (($# > 1)) || return 0
  for file in "${@:2}"; do
    folder=$(dirname "$(realpath "$file")")
    [[ $(realpath "$1") == "$folder"/* ]] || grep -qF "#include \"$folder/" "$1" || continue
    return 0
  done
  return 1
}

export build
export -f join_sources relocate tidy
sed -n 's/^ *"file": "\(.*\)",\?$/\1/p' "$build/compile_commands.json" |
  while read -r unit; do if wanted "$unit" "${@:3}"; then echo "$unit"; fi; done |
  xargs -r -d '\n' -n 1 -P "$2" bash -euo pipefail -c 'tidy "$@"' tidy
