find_package(nlohmann_json REQUIRED)
find_package(tinyobjloader REQUIRED)
meshkiln_tests(interop test_process nlohmann_json::nlohmann_json tinyobjloader::tinyobjloader)
# `./dev test` installs package.json into the second folder.
target_compile_definitions(test_interop PRIVATE INTEROP_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}"
                                                NODE_MODULES="${PROJECT_BINARY_DIR}/npm/node_modules")
