meshkiln_module(check PUBLIC meshkiln_mesh PRIVATE meshkiln_format)
