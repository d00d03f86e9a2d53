#!/usr/bin/env bash
# packages_test.sh BUILD: makes both packages from that build, and tries them.
build=$(realpath "$1")
# shellcheck source=tests/support/checks.sh
source "$(dirname "$0")/../support/checks.sh"

cpack --config "$build/CPackConfig.cmake" -B "$scratch/packages"
mv packages/*.deb meshkiln.deb
mv packages/*.tar.gz meshkiln.tar.gz
sources=$(sed -n 's/^CMAKE_HOME_DIRECTORY:INTERNAL=//p' "$build/CMakeCache.txt")

# try_program MESHKILN
try_program() {
  # The build is still there, so a package that leaned on it would otherwise pass.
  check "it does not name the build or the sources" \
    ends_with 1 grep -rlF -e "$build" -e "$sources/" "$1" "$(dirname "$1")"/../lib/{cmake,meshkiln/meshkiln-gdal.so}
  check "it builds the island" env -i "$1" terrain island -q -o island.glb
  check "which has no fault" "$1" inspect island.glb
  check "it reads a GeoTIFF" reads_geotiff "$1"
  check "and an OpenEXR image" reads_exr "$1"
}

libraries_from_the_system() {
  ldd "$1" | grep -F '=>' | grep -vF "$(dirname "$1")/../lib/meshkiln/" | awk '{ sub(/\.so.*/, "", $1); print $1 }' |
    LC_ALL=C sort | xargs
}

unpacked="$scratch/any where"
mkdir "$unpacked"
tar -xzf meshkiln.tar.gz -C "$unpacked" --strip-components=1
try_program "$unpacked/bin/meshkiln"
check "the tarball needs only the libraries that the manual names" \
  prints '^libc libgcc_s libm libstdc\+\+ libz$' libraries_from_the_system "$unpacked/bin/meshkiln"
check "and so does its OpenEXR module" ends_with 1 grep -E 'EXR|Imath|Iex|IlmThread|fmt' \
  <<<"$(ldd "$unpacked/lib/meshkiln/meshkiln-exr.so" | grep -vF "$unpacked/")"
check "it carries the licences of the rest" grep -rqi copyright "$unpacked/share/doc/meshkiln/licences"

dpkg-deb --extract meshkiln.deb deb
try_program "$scratch/deb/usr/bin/meshkiln"
depends=$(dpkg-deb --field meshkiln.deb Depends)
for library in $(objdump -p deb/usr/bin/meshkiln | awk '$1 == "NEEDED" { print $2 }'); do
  owner=$(dpkg-query --search "*/$(uname -m)-linux-gnu/$library" | sed -n '1s/:.*//p')
  check "the .deb depends on $owner, for $library" grep -qwF "$owner" <<<"$depends"
done
check "it has the manual" ls deb/usr/share/doc/meshkiln/{README.md,CHANGELOG.md,docs/install.md}
check "it does not depend on GDAL or OpenEXR" ends_with 1 grep -E 'gdal|openexr' <<<"$depends"
check "but recommends them" prints 'libgdal.*libopenexr' dpkg-deb --field meshkiln.deb Recommends
check "apt can install it" prints '^Inst meshkiln' apt-get install --simulate --reinstall ./meshkiln.deb
check "it follows Debian's layout" ls deb/usr/share/{man/man1/meshkiln.1.gz,zsh/vendor-completions/_meshkiln}
check "it carries no library but the modules" test "$(cd deb/usr/lib/meshkiln && echo ./*)" = "./meshkiln-exr.so ./meshkiln-gdal.so"
