# Highway's headers alone: loading its library would take longer than building a cube.
find_path(HIGHWAY_INCLUDE_DIR hwy/highway.h REQUIRED)
meshkiln_module(height PUBLIC meshkiln_mesh)
target_include_directories(meshkiln_height SYSTEM PRIVATE ${HIGHWAY_INCLUDE_DIR})
# By default GCC copies a struct of several vectors through memory, which halves the simplex kernel's speed.
set_source_files_properties(noise.cpp PROPERTIES COMPILE_OPTIONS
                            $<$<CXX_COMPILER_ID:GNU>:--param=sra-max-scalarization-size-Ospeed=1024>)
