#pragma once

#include <vector>

#include "simplify/footprint.hpp"
#include "simplify/half_edge_mesh.hpp"

namespace meshkiln::adaptive {

/// Covers exactly the footprint, with Delaunay triangles whose only vertices are the region's corners, the
/// samples of the rims, and `border`. Points may be given twice. Heights are left at 0.
void triangulateOutline(const Footprint& footprint, const std::vector<Point>& border, const Metric& metric,
                        HalfEdgeMesh& mesh);

}  // namespace meshkiln::adaptive
