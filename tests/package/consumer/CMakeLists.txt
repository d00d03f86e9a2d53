# Someone else's project, which consumer_test.sh copies and builds against an installed meshkiln.
cmake_minimum_required(VERSION 3.16)
project(game LANGUAGES NONE)

find_package(meshkiln 0.1 REQUIRED)

meshkiln_add_mesh(crate TYPE cube PRESET "my crate.json" OUTPUT "my assets/big crate.glb")
meshkiln_add_mesh(hills TYPE terrain PRESET hills.json OUTPUT "my tiles/" ARGS --seed 7)
meshkiln_add_mesh(floor TYPE plane PRESET ground OUTPUT floor.obj NAME "stone floor" EXCLUDE_FROM_ALL)

add_custom_target(check COMMAND meshkiln::meshkiln verify "my tiles" VERBATIM)
add_dependencies(check hills)
