# Highway's headers alone: loading its library would take longer than building a cube.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
meshkiln_module(terrain PUBLIC meshkiln_mesh meshkiln_image)
target_include_directories(meshkiln_terrain SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
# This file includes itself once for each instruction set.
set_source_files_properties(noise.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# With a sanitizer's checks in every inlined step, clang takes over five minutes to optimise the kernels.
if(CMAKE_CXX_FLAGS MATCHES "-fsanitize=")
  set_source_files_properties(noise.cpp PROPERTIES COMPILE_OPTIONS -O0)
endif()
