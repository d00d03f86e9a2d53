#include "simplify/solid.hpp"

#include <algorithm>

#include "simplify/outline.hpp"

namespace meshkiln {
namespace {

using namespace adaptive;

/// The vertices of `top` on the sides of the region that are walled from end to end.
std::vector<Point> walledBorder(const Triangulation& top, const Lattice& lattice, const Region& region,
                                Enclosure enclosure) {
  const Region walled = enclosure == Enclosure::Chunk ? region : lattice.whole();
  const Point first{walled.column - region.column, walled.row - region.row};
  const Point last{first.x + walled.columns - 1, first.y + walled.rows - 1};
  const auto columns = static_cast<std::uint32_t>(region.columns);
  std::vector<Point> points;
  for (const std::uint32_t sample : top.samples) {
    const Point p{static_cast<int>(sample % columns), static_cast<int>(sample / columns)};
    if (p.x == first.x || p.y == first.y || p.x == last.x || p.y == last.y) points.push_back(p);
  }
  return points;
}

/// Whether the surface goes on beyond an outer edge of the floor, in the next chunk.
bool continuesBeyond(const Footprint& footprint, Point from, Point to) {
  if (from.x == to.x) {
    return from.y < to.y ? footprint.has({from.x - 1, from.y}, Half::NorthEast)
                         : footprint.has(to, Half::SouthWest);
  }
  if (from.y == to.y) {
    return from.x < to.x ? footprint.has(from, Half::NorthEast)
                         : footprint.has({to.x, to.y - 1}, Half::SouthWest);
  }
  return false;
}

}  // namespace

Underside undersideOf(const Triangulation& top, const HeightWindow& heights, const Lattice& lattice,
                      const Region& region, Enclosure enclosure) {
  const Footprint footprint(heights, lattice, region, Pinches::Open);
  HalfEdgeMesh floor;
  triangulateOutline(footprint, walledBorder(top, lattice, region, enclosure), Metric(lattice), floor);

  const auto corner = [&](HalfEdge edge, bool onFloor) {
    const Point p = floor.start(edge);
    return SolidCorner{static_cast<std::uint32_t>(p.y) * region.columns + p.x, onFloor};
  };
  Underside underside;
  for (std::uint32_t face = 0; face < floor.faceCount(); ++face) {
    if (floor.faces[face].removed()) continue;
    for (const std::uint32_t k : {2, 1, 0}) underside.floor.push_back(corner(edgeOf(face, k), true));
    for (HalfEdge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      const HalfEdge onward = next(edge);
      if (floor.twin(edge) != kNone) continue;
      if (enclosure == Enclosure::Terrain &&
          continuesBeyond(footprint, floor.start(edge), floor.start(onward)))
        continue;
      underside.walls.insert(underside.walls.end(),
                             {corner(edge, false), corner(edge, true), corner(onward, true),
                              corner(onward, true), corner(onward, false), corner(edge, false)});
    }
  }
  return underside;
}

}  // namespace meshkiln
