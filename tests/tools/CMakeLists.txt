meshkiln_tests(tools meshkiln_tools)
