# GDAL takes 50 ms to load, so only this module links it, and meshkiln opens the module when a file needs it.
option(MESHKILN_GDAL "Build the module that reads GIS rasters, if GDAL is found" ON)
if(MESHKILN_GDAL)
  pkg_check_modules(gdal IMPORTED_TARGET GLOBAL gdal>=3.4)
endif()
if(NOT TARGET PkgConfig::gdal)
  message(STATUS "Building without GDAL: GeoTIFF and other GIS rasters will be refused")
  return()
endif()

find_package(fmt REQUIRED)
find_package(Iconv REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(meshkiln_gdal MODULE ${sources})
target_include_directories(meshkiln_gdal PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(meshkiln_gdal PRIVATE PkgConfig::gdal fmt::fmt Iconv::Iconv ${CMAKE_DL_LIBS})
set_target_properties(meshkiln_gdal PROPERTIES PREFIX "" OUTPUT_NAME meshkiln-gdal
                      LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR} CXX_VISIBILITY_PRESET hidden)
install(TARGETS meshkiln_gdal LIBRARY DESTINATION lib/meshkiln)
