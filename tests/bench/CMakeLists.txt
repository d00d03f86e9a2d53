# Not a test: timings vary too much to pass or fail a change. `./dev bench` builds and runs it.
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench ${sources})
target_include_directories(bench PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(bench PRIVATE meshkiln_height ${CMAKE_DL_LIBS})
target_compile_definitions(bench PRIVATE MESHKILN_BINARY="$<TARGET_FILE:meshkiln>")
