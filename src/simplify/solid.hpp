#pragma once

#include <cstdint>
#include <vector>

#include "simplify/triangulation.hpp"

namespace meshkiln {

enum class Enclosure {
  Chunk,    // Each chunk is a solid of its own, walled all round.
  Terrain,  // The chunks make one solid: no wall stands between them, and their floors meet.
};

/// A sample of the region, at its own height or straight below that on the floor.
struct SolidCorner {
  std::uint32_t sample = 0;  // row * region.columns + column, within the region.
  bool onFloor = false;
};

/// What closes a surface: three corners for each triangle, counter-clockwise from outside.
struct Underside {
  std::vector<SolidCorner> walls;  // Two triangles in a row make one upright quad.
  std::vector<SolidCorner> floor;

  std::size_t triangles() const { return (walls.size() + floor.size()) / 3; }
};

/// The walls and floor that make `top` a closed, manifold solid, given a floor that is below all of it.
/// `top` comes from `simplify` or `fullResolution` with `Pinches::Open`, on the same heights and region.
/// The floor has vertices only under walls and at the region's corners.
Underside undersideOf(const Triangulation& top, const HeightWindow& heights, const Lattice& lattice,
                      const Region& region, Enclosure enclosure);

}  // namespace meshkiln
