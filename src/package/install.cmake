# What `cmake --install` puts under a prefix. The folders are fixed, not GNUInstallDirs', because the
# binary looks for its modules in ../lib/meshkiln and the Slurm scripts look for the binary.
include(CMakePackageConfigHelpers)

install(TARGETS meshkiln EXPORT meshkiln RUNTIME DESTINATION bin)
set_target_properties(meshkiln PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(CODE "set(meshkiln_program [[$<TARGET_FILE:meshkiln>]])")
install(SCRIPT ${CMAKE_CURRENT_LIST_DIR}/install_printed.cmake)

install(DIRECTORY ${CMAKE_CURRENT_LIST_DIR}/slurm DESTINATION share/meshkiln
        FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md DESTINATION share/doc/meshkiln)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs DESTINATION share/doc/meshkiln PATTERN *.sh EXCLUDE)

# meshkiln runs on the build machine, so a project that cross-compiles for any target may use it.
write_basic_package_version_file(${PROJECT_BINARY_DIR}/package/meshkilnConfigVersion.cmake
                                 COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)
install(EXPORT meshkiln NAMESPACE meshkiln:: FILE meshkilnTargets.cmake DESTINATION lib/cmake/meshkiln)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/meshkilnConfig.cmake ${PROJECT_BINARY_DIR}/package/meshkilnConfigVersion.cmake
        DESTINATION lib/cmake/meshkiln)
