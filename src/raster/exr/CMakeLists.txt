# Only this module links OpenEXR, so that no other run pays for loading it.
option(MESHKILN_EXR "Build the module that reads OpenEXR images, if OpenEXR is found" ON)
if(MESHKILN_EXR)
  pkg_check_modules(openexr IMPORTED_TARGET GLOBAL OpenEXR>=3.1)
endif()
if(NOT TARGET PkgConfig::openexr)
  message(STATUS "Building without OpenEXR: .exr heightmaps will be refused")
  return()
endif()

find_package(fmt REQUIRED)
add_library(meshkiln_exr MODULE module.cpp)
target_include_directories(meshkiln_exr PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(meshkiln_exr PRIVATE PkgConfig::openexr fmt::fmt)
set_target_properties(meshkiln_exr PROPERTIES PREFIX "" OUTPUT_NAME meshkiln-exr INSTALL_RPATH_USE_LINK_PATH ON
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)
install(TARGETS meshkiln_exr LIBRARY DESTINATION lib/meshkiln)
