meshkiln_tests(raster meshkiln_raster meshkiln_image)

# The tests of GIS rasters make their files with GDAL itself.
if(TARGET meshkiln_gdal)
  find_package(ZLIB REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS gis/*.cpp)
  add_executable(test_gis ${sources})
  target_link_libraries(test_gis PRIVATE test_process meshkiln_raster PkgConfig::gdal ZLIB::ZLIB)
  target_compile_definitions(test_gis PRIVATE MODULE_PATH="$<TARGET_FILE:meshkiln_gdal>")
  add_dependencies(test_gis meshkiln_gdal)
  add_test(NAME gis COMMAND test_gis)
endif()

# Likewise with OpenEXR.
if(TARGET meshkiln_exr)
  add_executable(test_exr exr/exr_test.cpp)
  target_link_libraries(test_exr PRIVATE test_support meshkiln_raster PkgConfig::openexr)
  target_compile_definitions(test_exr PRIVATE MODULE_PATH="$<TARGET_FILE:meshkiln_exr>")
  add_dependencies(test_exr meshkiln_exr)
  add_test(NAME exr COMMAND test_exr)
endif()
