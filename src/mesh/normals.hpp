#pragma once

#include <glm/vec3.hpp>
#include <span>

#include "mesh/lattice.hpp"

namespace meshkiln {

/// For each sample of `region`, row by row: the area-weighted mean normal of the full-resolution
/// triangles around it. Triangles that touch a void do not count; with none, the normal is +Y.
/// `heights` must reach one sample past `region`, or neighbouring chunks would disagree.
void smoothNormals(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                   std::span<glm::vec3> normals);

}  // namespace meshkiln
