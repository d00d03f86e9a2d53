#pragma once

#include <cstdint>

#include "simplify/half_edge_mesh.hpp"
#include "simplify/height_error.hpp"

namespace meshkiln::adaptive {

/// Inserts samples until every face is within the error bound, and no sliver is left that
/// a new vertex could remove. Borders and rims stay as they are.
void refine(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric);

/// Inserts `count` samples, the worst first; fewer if every face comes within the error bound.
void insertWorst(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric, std::uint64_t count);

}  // namespace meshkiln::adaptive
