#!/usr/bin/env bash
# install_test.sh BUILD: `cmake --install` gives a whole tree that works wherever it is moved.
build=$(realpath "$1")
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

DESTDIR=$scratch/staged install_into "$build" "/opt/mesh kiln"
mv "staged/opt/mesh kiln" moved
check "DESTDIR holds nothing outside the prefix" test -z "$(find staged -type f)"
meshkiln=$scratch/moved/bin/meshkiln
share=$scratch/moved/share

check "it builds a built-in preset" "$meshkiln" terrain island --samples 65 -q -o island.glb
if [[ -f $build/meshkiln-gdal.so ]]; then
  ln -s "$meshkiln" link
  check "it finds its GDAL module, even through a link" reads_geotiff ./link
fi
if [[ -f $build/meshkiln-exr.so ]]; then check "it finds its OpenEXR module" reads_exr "$meshkiln"; fi

# is_printed_by FILE ARG...
is_printed_by() { [[ -s $share/$1 ]] && "$meshkiln" "${@:2}" | cmp - "$share/$1"; }
check "the schema is installed" is_printed_by meshkiln/preset.schema.json schema
check "the man page is installed" is_printed_by man/man1/meshkiln.1 man
check "mandoc renders it" prints terrain mandoc -W error -T html "$share/man/man1/meshkiln.1"

check "bash loads its completions" \
  prints meshkiln bash -c "source moved/share/bash-completion/completions/meshkiln && complete -p meshkiln"
check "zsh finds its completions" \
  prints '^_meshkiln$' zsh -fc "fpath+=(\$PWD/moved/share/zsh/site-functions); autoload compinit; compinit -uD
                                print \$_comps[meshkiln]"
check "fish completes a subcommand" prints '^terrain' env HOME="$scratch" PATH="$scratch/moved/bin:$PATH" \
  fish --no-config -c "source moved/share/fish/vendor_completions.d/meshkiln.fish; complete -C 'meshkiln terr'"

check "the Slurm script runs" prints '^usage' "$share/meshkiln/slurm/submit.sh" --help
check "and refuses no shards" \
  prints 'SHARDS must be a whole number' ends_with 2 "$share/meshkiln/slurm/submit.sh" 0 tiles -- terrain
