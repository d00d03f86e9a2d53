find_package(glm REQUIRED)
meshkiln_module(mesh PUBLIC meshkiln_base glm::glm)
