# Highway's headers alone: loading its library would take longer than building a cube.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
meshkiln_module(height PUBLIC meshkiln_mesh meshkiln_image)
target_include_directories(meshkiln_height SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})

# With a sanitizer's checks in every inlined step, clang takes over five minutes to optimise the kernels.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  set_source_files_properties(noise.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
