# `./dev lint` compiles the targets, so that they keep up with the code. Only run.sh links them.
find_package(nlohmann_json REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(fuzz_targets OBJECT EXCLUDE_FROM_ALL ${sources})
target_include_directories(fuzz_targets PRIVATE ..)
target_link_libraries(fuzz_targets PUBLIC meshkiln_build meshkiln_tools PRIVATE nlohmann_json::nlohmann_json)

if(CMAKE_BUILD_TYPE STREQUAL "Fuzz")
  # The mutators' own branches are not what the fuzzer should explore.
  target_compile_options(fuzz_targets PRIVATE -O1 -fno-sanitize=fuzzer-no-link)
  add_executable(fuzz)
  target_link_libraries(fuzz PRIVATE fuzz_targets)
  # std::filesystem::status(path, error_code), which sandbox.cpp stands in for.
  target_link_options(fuzz PRIVATE -fsanitize=fuzzer
                      LINKER:--wrap=_ZNSt10filesystem6statusERKNS_7__cxx114pathERSt10error_code)
endif()
