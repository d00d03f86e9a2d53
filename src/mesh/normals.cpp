#include "mesh/normals.hpp"

#include <array>
#include <cmath>
#include <glm/vec2.hpp>

namespace meshkiln {
namespace {

// Every triangle covers half a cell seen from above, so weighting normals by area is taking the mean of
// the slopes. Six triangles meet at a sample, and reach its neighbours w, nw, n, e, se and s.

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

/// In double, because the square of a steep slope can overflow a float.
glm::vec3 normalOfFall(double alongX, double alongZ) {
  const double up = 1 / std::sqrt(alongX * alongX + alongZ * alongZ + 1);
  return {alongX * up, up, alongZ * up};
}

void normalsOfRow(const float* p, std::ptrdiff_t stride, glm::dvec2 perUnit, std::span<glm::vec3> normals) {
  const glm::dvec2 sixth = perUnit / 6.0;
  const auto count = std::ssize(normals);
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    const float w = p[i - 1], e = p[i + 1], n = p[i - stride], s = p[i + stride];
    const float nw = p[i - stride - 1], se = p[i + stride + 1];
    normals[i] = normalOfFall((2 * (w - e) + ((s - se) + (nw - n))) * sixth.x,
                              (2 * (n - s) + ((e - se) + (nw - w))) * sixth.y);
  }
  for (std::ptrdiff_t i = 0; i < count; ++i) {
    if (!std::isnan(normals[i].y)) continue;
    const glm::dvec2 fall = fallAtRim(p + i, stride) * perUnit;
    normals[i] = normalOfFall(fall.x, fall.y);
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
