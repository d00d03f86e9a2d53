#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "mesh/mesh.hpp"

namespace meshkiln {

/// One triangle's use of an edge.
struct EdgeUse {
  std::uint32_t triangle = 0;
  std::uint32_t from = 0;  // Vertices, as the triangle names them.
  std::uint32_t to = 0;
  bool forward = false;  // The same for all uses that run the same way.
};

/// Welds equal positions, and calls `visit` once for each edge of a triangle mesh with all its uses.
/// Triangles with two corners at one position are left out. Takes linear time.
void forEachEdge(const Mesh& mesh, const std::function<void(std::span<const EdgeUse>)>& visit);

}  // namespace meshkiln
