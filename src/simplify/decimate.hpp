#pragma once

#include "simplify/half_edge_mesh.hpp"
#include "simplify/height_error.hpp"

namespace meshkiln::adaptive {

/// Removes every inner vertex whose hole can be triangulated within the error bound and with no sliver:
/// vertex decimation, after Schroeder, Zarge and Lorensen (1992).
void decimate(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric);

}  // namespace meshkiln::adaptive
