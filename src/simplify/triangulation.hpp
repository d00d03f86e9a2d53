#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "mesh/lattice.hpp"

namespace meshkiln {

/// Triangles whose corners are samples of one region. Every vertex is used; with no surface, there is none.
struct Triangulation {
  std::vector<std::uint32_t> samples;  // For each vertex, row * region.columns + column, within the region.
  std::vector<std::uint32_t> indices;  // Into `samples`, counter-clockwise from above.
  double error = 0;                    // The largest vertical distance to a sample, as measured.

  std::size_t triangles() const { return indices.size() / 3; }
};

/// What happens where two patches of the surface touch at one vertex only.
enum class Pinches {
  Keep,
  Open,  // One of the two triangles is dropped, as a manifold solid needs.
};

/// How many samples past a region its heights must reach.
constexpr int apronFor(Pinches pinches) {
  return pinches == Pinches::Open ? 2 : 1;
}

/// Both triangles of every cell, row by row, but for those that touch a void or are dropped at a pinch.
Triangulation fullResolution(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                             Pinches pinches = Pinches::Keep);

}  // namespace meshkiln
