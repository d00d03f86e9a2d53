find_package(nlohmann_json REQUIRED)
meshkiln_tests(cli test_process meshkiln_format nlohmann_json::nlohmann_json)
