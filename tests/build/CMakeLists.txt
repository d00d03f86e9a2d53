meshkiln_tests(build meshkiln_build)
