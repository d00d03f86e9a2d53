find_package(nlohmann_json REQUIRED)
find_package(ZLIB REQUIRED)

# Loaded into the binary, ahead of any sanitizer's runtime.
add_library(fault_injector MODULE preload/injector.cpp)
target_include_directories(fault_injector PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_compile_options(fault_injector PRIVATE -fno-sanitize=all)
target_link_options(fault_injector PRIVATE -fno-sanitize=all)
target_link_libraries(fault_injector PRIVATE ${CMAKE_DL_LIBS})

meshkiln_tests(faults test_process meshkiln_format meshkiln_image nlohmann_json::nlohmann_json ZLIB::ZLIB)
target_compile_definitions(test_faults PRIVATE FAULT_INJECTOR="$<TARGET_FILE:fault_injector>")
add_dependencies(test_faults fault_injector)
