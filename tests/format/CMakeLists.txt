find_package(nlohmann_json REQUIRED)
meshkiln_tests(format meshkiln_format nlohmann_json::nlohmann_json)
