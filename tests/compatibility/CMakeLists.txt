# The files here stand for what users already have. Add to them; never regenerate them.
find_package(nlohmann_json REQUIRED)
meshkiln_tests(compatibility test_process meshkiln_format meshkiln_image nlohmann_json::nlohmann_json)
target_compile_definitions(test_compatibility PRIVATE FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}")
