# docs/presets.md ends with a reference that comes from the table of keys.
add_executable(key_reference key_reference.cpp)
target_link_libraries(key_reference PRIVATE meshkiln_config)
add_test(NAME docs COMMAND key_reference check ${PROJECT_SOURCE_DIR}/docs/presets.md)
add_custom_target(docs COMMAND key_reference update ${PROJECT_SOURCE_DIR}/docs/presets.md)
