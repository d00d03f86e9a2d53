# Optimising test code takes far longer than running it.
add_compile_options(-O0 -Wno-missing-field-initializers)

add_library(test_support STATIC support/main.cpp support/scratch.cpp)
# With doctest's own code in view, the analyzer sees leaks in every assertion.
set_source_files_properties(support/main.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC doctest::doctest)

# For the tests that run the real binary.
add_library(test_process STATIC support/process.cpp)
target_link_libraries(test_process PUBLIC test_support meshkiln_base)
target_compile_definitions(test_process PUBLIC MESHKILN_BINARY="$<TARGET_FILE:meshkiln>")
add_dependencies(test_process meshkiln)

# One program and one CTest test for each folder; further arguments are the libraries to link.
function(meshkiln_tests name)
  file(GLOB sources CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/*.cpp)
  add_executable(test_${name} ${sources})
  target_link_libraries(test_${name} PRIVATE test_support ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_every_subdirectory(interface faults simplify interop cli compatibility)
