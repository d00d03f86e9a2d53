#!/usr/bin/env bash
# Redraws the README's gallery from presets/.
# usage: docs/gallery/make.sh [MESHKILN]     By default build/meshkiln.
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
meshkiln=${1:-$root/build/meshkiln}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

for name in island lowpoly alpine canyon; do
  "$meshkiln" terrain "$root/presets/$name.json" --quiet -o "$scratch/$name.glb"
  "$meshkiln" preview "$scratch/$name.glb" --size 480,300 -o "$root/docs/gallery/$name.png"
done
