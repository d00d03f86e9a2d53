#!/usr/bin/env bash
# Redraws the pictures of the README and the docs from presets/.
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

"$meshkiln" terrain "$root/presets/island.json" --max-error 1.5 --set paint=texture --quiet -o "$scratch/few.glb"
"$meshkiln" preview "$scratch/few.glb" --wireframe --size 800,480 -o "$root/docs/gallery/wireframe.png"
