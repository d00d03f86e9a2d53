#!/usr/bin/env bash
# same_bits.sh FOLDER: builds the height, mesh and paint code there with each compiler, optimised and not,
# and compares what it computes on each instruction set that can be run.
root=$(realpath "$(dirname "$0")/../..")
mkdir -p "$1"
builds=$(realpath "$1")
# shellcheck source=tests/support/checks.sh
source "$root/tests/support/checks.sh"

sources=("$root"/src/{terrain,mesh,simplify,paint}/*.cpp "$root"/src/{base/portable_math,image/srgb_tables}.cpp
  "$root"/src/format/obj/{decimal,obj_lines}.cpp "$root/tests/portable/digests.cpp")
# The product's own floating-point options, so that dropping one there fails here.
read -ra options < <(sed -n 's/^add_compile_options(\(-f.*\))$/\1/p' "$root/CMakeLists.txt") || true

# build NAME COMPILER OPTION...
build() {
  mkdir -p "$builds/$1"
  (
    cd "$builds/$1"
    rm -f ./*.o
    # Only the headers of Highway and glm are needed, which suit any architecture.
    printf '%s\n' "${sources[@]}" | grep -v texture_source.cpp |
      xargs -d '\n' -n 1 -P "$(nproc)" ${CMAKE_CXX_COMPILER_LAUNCHER:+"$CMAKE_CXX_COMPILER_LAUNCHER"} "${@:2}" \
        -std=c++20 "${options[@]}" -I "$root/src" -idirafter /usr/include -c
    "$2" -static ./*.o -o digests
  )
}

# compare NAME SET [EMULATOR]
compare() {
  local status=0
  "${@:3}" "$builds/$1/digests" "$2" >found || status=$?
  if ((status == 77)) && [[ $2 != scalar && $2 != neon ]]; then
    echo "not compared: $1 with $2, which this processor lacks"
    return
  fi
  ((status == 0)) || fail "$1 with $2 ended with status $status"
  [[ -f expected ]] || cp found expected
  check "$1 with $2 gives the same $(wc -l <found) digests" diff expected found
}

native_sets=(scalar sse4 avx2 avx512)
[[ $(uname -m) == x86_64 ]] || native_sets=(scalar neon)
for compiler in g++ clang++; do
  for level in -O3 -O0; do
    build "$compiler$level" "$compiler" "$level"
    for set in "${native_sets[@]}"; do compare "$compiler$level" "$set"; done
  done
done
build arm64 aarch64-linux-gnu-g++ -O3
for set in scalar neon; do compare arm64 "$set" qemu-aarch64; done
