meshkiln_module(paint PUBLIC meshkiln_image meshkiln_mesh)
# Changes no result, and lets g++ vectorise loops that clamp.
target_compile_options(meshkiln_paint PRIVATE -fno-trapping-math)
