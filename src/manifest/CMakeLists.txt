find_package(nlohmann_json REQUIRED)
meshkiln_module(manifest PUBLIC meshkiln_mesh PRIVATE nlohmann_json::nlohmann_json)
