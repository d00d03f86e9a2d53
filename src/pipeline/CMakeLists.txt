meshkiln_module(pipeline PUBLIC meshkiln_preset meshkiln_manifest meshkiln_preview)
target_compile_definitions(meshkiln_pipeline PRIVATE MESHKILN_VERSION="${PROJECT_VERSION}")
