meshkiln_tests(mesh meshkiln_mesh)
