meshkiln_module(simplify PUBLIC meshkiln_mesh)
