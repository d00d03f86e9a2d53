#!/usr/bin/env bash
# usage: run.sh [SECONDS [TARGET...]]
# Fuzzes each target for SECONDS (300), all by default, and fails if any has a finding.
# build/fuzz/work/TARGET keeps its log, its findings and its corpus, from which the next run goes on.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build/fuzz
fuzz=$build/tests/fuzz/fuzz

seconds=${1:-300}
targets=("${@:2}")
((${#targets[@]})) || targets=(preset set manifest pgm raw stl ply inspect)
if [[ ! $seconds =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: ./dev fuzz [SECONDS [TARGET...]], with SECONDS from 1" >&2
  exit 2
fi

compile() {
  local flags=(-O1 -gline-tables-only -fno-omit-frame-pointer -D_GLIBCXX_ASSERTIONS
    '-fsanitize=fuzzer-no-link,address,undefined' -fno-sanitize-recover=all)
  cmake -S "$root" -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Fuzz \
    -DCMAKE_CXX_FLAGS="${flags[*]}" -DMESHKILN_EXR=OFF -DMESHKILN_GDAL=OFF --log-level=WARNING >/dev/null
  cmake --build "$build" --target fuzz --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}"
}

fuzz_one() {
  local target=$1 work=$build/work/$1
  mkdir -p "$work/corpus"
  if "$fuzz" --target="$target" -max_total_time="$seconds" -timeout=20 -rss_limit_mb=2048 -malloc_limit_mb=512 \
    -max_len=8192 -dict="$work/dictionary" -artifact_prefix="$work/" "$work/corpus" "$work/seeds" \
    >"$work/log" 2>&1; then
    echo "$target: no finding; $(grep '^Done' "$work/log")"
    return 0
  fi
  tail -n 80 "$work/log" | cut -c 1-200
  echo "$target: FAILED; see $work/log, and replay with: $fuzz --target=$target FILE"
  return 1
}

# The lock lets several runs, of different targets, start at once.
mkdir -p "$build"
{
  flock 9
  compile 9>&-
} 9>"$build/run.lock"

# Every input is written to a file, so a folder in memory is much the faster.
[[ ! -w /dev/shm ]] || export TMPDIR=/dev/shm
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export TMPDIR=$scratch UBSAN_OPTIONS=print_stacktrace=1

for target in "${targets[@]}"; do "$fuzz" --target="$target" --prepare="$build/work/$target"; done
status=0
for target in "${targets[@]}"; do fuzz_one "$target" || status=1; done
exit "$status"
