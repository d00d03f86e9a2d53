meshkiln_module(build PUBLIC meshkiln_config meshkiln_simplify meshkiln_target meshkiln_tools)
target_compile_definitions(meshkiln_build PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
