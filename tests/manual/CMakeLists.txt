meshkiln_tests(manual meshkiln_cli)
