meshkiln_module(adaptive PUBLIC meshkiln_mesh)
