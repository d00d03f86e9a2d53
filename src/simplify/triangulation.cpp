#include "simplify/triangulation.hpp"

#include "simplify/footprint.hpp"

namespace meshkiln {

Triangulation fullResolution(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                             Pinches pinches) {
  using adaptive::Half;
  const adaptive::Footprint footprint(heights, lattice, region, pinches);
  const auto columns = static_cast<std::uint32_t>(region.columns);
  Triangulation result;
  std::vector<std::uint32_t>& corners = result.indices;  // Samples at first.
  corners.reserve(std::size_t{6} * (columns - 1) * (region.rows - 1));
  for (int y = 0; y + 1 < region.rows; ++y) {
    for (int x = 0; x + 1 < region.columns; ++x) {
      const std::uint32_t a = y * columns + x, b = a + 1, c = a + columns, d = c + 1;
      if (footprint.has({x, y}, Half::SouthWest)) corners.insert(corners.end(), {a, c, d});
      if (footprint.has({x, y}, Half::NorthEast)) corners.insert(corners.end(), {d, b, a});
    }
  }
  // The samples that are used become the vertices, in the order of the grid.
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
