meshkiln_tests(check meshkiln_check)
