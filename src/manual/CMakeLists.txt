meshkiln_module(manual PRIVATE meshkiln_preset)
# It runs once and only joins text: full optimisation would only lengthen the build.
target_compile_options(meshkiln_manual PRIVATE $<$<CONFIG:Release>:-O1>)
