find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
meshkiln_module(cli PUBLIC meshkiln_build PRIVATE CLI11::CLI11 nlohmann_json::nlohmann_json)
