find_package(meshoptimizer REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
meshkiln_module(format PUBLIC meshkiln_mesh
                PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json TinyGLTF::TinyGLTF
                        tinyobjloader::tinyobjloader)
