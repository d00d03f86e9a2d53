#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "mesh/measure_edges.hpp"

namespace meshkiln {

/// Compares the winding of a triangle mesh with its normals.
///
/// No single triangle can be judged: on steep ground all three of its correct smooth normals can lean
/// over 90 degrees away, the more so at a chunk's border or in a simplified mesh, where they were made
/// from other triangles. So triangles that agree on their winding and share normals along an edge form a
/// patch, which is judged as a whole. A reversed triangle is a patch of its own.
class FacingCheck {
 public:
  struct Faults {
    std::vector<bool> reversed;  // For each triangle: wound against its normals.
    std::vector<bool> inverted;  // For each vertex inside a sound patch: its normal points into the surface.
  };

  explicit FacingCheck(const Mesh& mesh);
  /// To be called for every edge.
  void addEdge(std::span<const EdgeUse> uses);
  Faults faults();

 private:
  std::uint32_t rootOf(std::uint32_t triangle);
  std::size_t numberPatches();

  const Mesh& mesh_;
  std::vector<std::uint32_t> patches_;  // For each triangle, a lower one of its patch, or itself.
  std::vector<bool> onRim_;             // For each vertex: it does not have its patch all around it.
};

}  // namespace meshkiln
