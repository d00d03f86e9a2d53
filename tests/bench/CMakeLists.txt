# Not a test: timings vary too much to pass or fail a change. `./dev bench` builds and runs it.
find_package(PNG REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench EXCLUDE_FROM_ALL ${sources})
target_compile_options(bench PRIVATE -O1)
target_include_directories(bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench PRIVATE meshkiln_format meshkiln_terrain meshkiln_image PNG::PNG ${CMAKE_DL_LIBS})
# `./dev bench` installs package.json into the last folder.
target_compile_definitions(bench PRIVATE MESHKILN_BINARY="$<TARGET_FILE:meshkiln>"
                                         BENCH_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                                         NODE_MODULES="${PROJECT_BINARY_DIR}/npm-bench/node_modules")
