#include "simplify/triangulation.hpp"

#include <algorithm>

#include "simplify/footprint.hpp"

namespace meshkiln {
namespace {

using adaptive::Footprint;
using adaptive::Half;

/// Three samples for each triangle.
std::vector<std::uint32_t> cornersOf(const Footprint& footprint) {
  const auto columns = static_cast<std::uint32_t>(footprint.columns());
  std::vector<std::uint32_t> corners;
  corners.reserve(std::size_t{6} * (columns - 1) * (footprint.rows() - 1));
  for (int y = 0; y + 1 < footprint.rows(); ++y) {
    for (int x = 0; x + 1 < footprint.columns(); ++x) {
      const std::uint32_t a = y * columns + x, b = a + 1, c = a + columns, d = c + 1;
      if (footprint.has({x, y}, Half::SouthWest)) corners.insert(corners.end(), {a, c, d});
      if (footprint.has({x, y}, Half::NorthEast)) corners.insert(corners.end(), {d, b, a});
    }
  }
  return corners;
}

}  // namespace

Triangulation fullResolution(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                             Pinches pinches) {
  Triangulation result;
  result.indices = cornersOf(Footprint(heights, lattice, region, pinches));
  std::vector<std::uint32_t> vertexOf(region.size());
  for (const std::uint32_t sample : result.indices) vertexOf[sample] = 1;
  for (std::uint32_t sample = 0; sample < vertexOf.size(); ++sample) {
    if (vertexOf[sample] == 0) continue;
    vertexOf[sample] = static_cast<std::uint32_t>(result.samples.size());
    result.samples.push_back(sample);
  }
  for (std::uint32_t& index : result.indices) index = vertexOf[index];
  return result;
}

}  // namespace meshkiln
