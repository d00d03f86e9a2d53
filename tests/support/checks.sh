# shellcheck shell=bash
# Sourced by the tests that are shell scripts. Each runs in an empty folder, which is removed afterwards.
set -euo pipefail

support=$(realpath "$(dirname "${BASH_SOURCE[0]}")")
scratch=$(mktemp -d "${TMPDIR:-/tmp}/meshkiln-test.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# check CLAIM COMMAND...
check() {
  "${@:2}" || fail "$1"
  echo "ok: $1"
}

# ends_with STATUS COMMAND...
ends_with() {
  local status=0
  "${@:2}" || status=$?
  ((status == $1))
}

# prints PATTERN COMMAND...: the command succeeds, and its output matches the extended regular expression.
prints() {
  local output
  output=$("${@:2}" 2>&1) && grep -Eq -- "$1" <<<"$output" && return 0
  echo "$output" >&2
  return 1
}

# Waits for the file system's clock to move on, so that the next edit is newer than all that was built.
next_tick() {
  touch "$scratch/.before"
  until touch "$scratch/.after" && [[ $scratch/.after -nt $scratch/.before ]]; do sleep 0.01; done
}

# install_into BUILD PREFIX. Naming the component spares the list of a real installation, install_manifest.txt.
install_into() { cmake --install "$1" --prefix "$2" --component Unspecified >/dev/null; }

# write_geotiff PATH: 3 x 3 samples, 10 m apart, from 100 to 180 m high.
write_geotiff() {
  printf '%s\n' 'ncols 3' 'nrows 3' 'xllcorner 500000' 'yllcorner 5000000' 'cellsize 10' \
    '100 110 120' '130 140 150' '160 170 180' >"$scratch/grid.asc"
  gdal_translate -q -a_srs EPSG:32632 "$scratch/grid.asc" "$1"
}

# reads_exr MESHKILN: the file has 2 x 2 half floats, from 100 to 130.
reads_exr() {
  "$1" terrain --heightmap "$support/heights.exr" -q -o "$scratch/exr.glb" &&
    prints '\(-0.5, 100, -0.5\) to \(0.5, 130, 0.5\)' "$1" inspect "$scratch/exr.glb"
}

# reads_geotiff MESHKILN
reads_geotiff() {
  write_geotiff "$scratch/grid.tif" &&
    "$1" terrain --heightmap "$scratch/grid.tif" -q -o "$scratch/grid.glb" &&
    prints '\(-10, 100, -10\) to \(10, 180, 10\)' "$1" inspect "$scratch/grid.glb"
}
