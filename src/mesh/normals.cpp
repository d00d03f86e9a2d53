#include "mesh/normals.hpp"

#include <array>
#include <cmath>
#include <glm/vec2.hpp>

#include "base/lanes.hpp"

namespace meshkiln {
namespace {

// Every triangle covers half a cell seen from above, so weighting normals by area is taking the mean of
// the slopes. Six triangles meet at a sample:
//
//     nw--n
//     | \ | \  north is -Z
//     w---+---e
//       \ | \ |
//         s--se

/// The mean fall across one cell, along X and Z, of the triangles around a sample that touch no void.
glm::dvec2 fallAtRim(const float* p, std::ptrdiff_t stride) {
  const double here = *p;
  const double w = p[-1], e = p[1], n = p[-stride], s = p[stride], nw = p[-stride - 1], se = p[stride + 1];
  const std::array<glm::dvec2, 6> falls{{{s - se, here - s},
                                         {here - e, e - se},
                                         {w - here, nw - w},
                                         {nw - n, n - here},
                                         {here - e, n - here},
                                         {w - here, here - s}}};
  glm::dvec2 sum(0);
  int count = 0;
  for (const glm::dvec2& fall : falls) {
    if (std::isnan(fall.x + fall.y)) continue;
    sum += fall;
    ++count;
  }
  return count == 0 ? sum : sum / static_cast<double>(count);
}

/// Works in single precision, which is several times as fast. Beside a void that gives a Y of NaN, and where
/// the square of a slope overflows, 0; those normals are computed again in double.
void normalsOfRow(const float* p, std::ptrdiff_t stride, glm::dvec2 perUnit, std::span<glm::vec3> normals) {
  const glm::vec2 sixth = perUnit / 6.0;
  const auto fallAt = [=](auto at) {
    const auto w = at(-1), e = at(1), n = at(-stride), s = at(stride), nw = at(-stride - 1),
               se = at(stride + 1);
    return std::array{(2 * (w - e) + ((s - se) + (nw - n))) * sixth.x,
                      (2 * (n - s) + ((e - se) + (nw - w))) * sixth.y};
  };
  const auto upOf = [](auto x, auto z) { return 1 / squareRoot(x * x + z * z + 1); };
  IntLanes failed{};
  std::size_t i = 0;
  for (; i + kLanes <= normals.size(); i += kLanes) {
    const auto [x, z] = fallAt([&](std::ptrdiff_t offset) { return loadLanes(p + i + offset); });
    const Lanes up = upOf(x, z);
    storeTriples(x * up, up, z * up, &normals[i].x);
    failed |= ~(up > 0);
  }
  const std::size_t firstToCheck = anyOf(failed) ? 0 : i;
  for (; i < normals.size(); ++i) {
    const auto [x, z] = fallAt([&](std::ptrdiff_t offset) { return *(p + i + offset); });
    const float up = upOf(x, z);
    normals[i] = {x * up, up, z * up};
  }
  for (i = firstToCheck; i < normals.size(); ++i) {
    if (normals[i].y > 0) continue;
    const glm::dvec2 fall = fallAtRim(p + i, stride) * perUnit;
    const double up = 1 / std::sqrt(fall.x * fall.x + fall.y * fall.y + 1);
    normals[i] = {fall.x * up, up, fall.y * up};
  }
}

}  // namespace

void smoothNormals(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                   std::span<glm::vec3> normals) {
  const glm::dvec2 perUnit(1 / lattice.x.spacing, 1 / lattice.z.spacing);
  for (int row = 0; row < region.rows; ++row) {
    normalsOfRow(&heights.at(region.column, region.row + row), heights.region.columns, perUnit,
                 normals.subspan(static_cast<std::size_t>(row) * region.columns, region.columns));
  }
}

}  // namespace meshkiln
