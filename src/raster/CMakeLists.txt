find_package(ZLIB REQUIRED)
pkg_check_modules(deflate REQUIRED IMPORTED_TARGET libdeflate)
meshkiln_module(raster PUBLIC meshkiln_terrain PRIVATE meshkiln_image ZLIB::ZLIB PkgConfig::deflate ${CMAKE_DL_LIBS})
# Only libtiff calls what checked_inflate.cpp defines, so the linker would leave it out.
target_link_options(meshkiln_raster INTERFACE
                    LINKER:--undefined=libdeflate_zlib_decompress,--export-dynamic-symbol=libdeflate_zlib_decompress)

add_subdirectory(exr)
add_subdirectory(gdal)
