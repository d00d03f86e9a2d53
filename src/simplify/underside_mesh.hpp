#pragma once

#include "mesh/mesh.hpp"
#include "simplify/solid.hpp"

namespace meshkiln {

struct UndersideStyle {
  float floor = 0;    // As the grid stores heights.
  bool flat = false;  // Every triangle gets its own vertices.
  SharedMaterial material{};
};

/// Adds walls and floor to `mesh`, with the attributes that it has already. They have their own normals,
/// and the UVs and colours of the samples above them in `grid`.
void appendUnderside(const Underside& underside, const Mesh& grid, const UndersideStyle& style, Mesh& mesh);

}  // namespace meshkiln
