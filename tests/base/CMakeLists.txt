meshkiln_tests(base meshkiln_base)
