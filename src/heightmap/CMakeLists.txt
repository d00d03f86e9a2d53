meshkiln_module(heightmap PUBLIC meshkiln_mesh PRIVATE meshkiln_image ${CMAKE_DL_LIBS})
