# Highway's headers alone: loading its library would take longer than building a cube.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
meshkiln_module(height PUBLIC meshkiln_mesh meshkiln_image)
target_include_directories(meshkiln_height SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
