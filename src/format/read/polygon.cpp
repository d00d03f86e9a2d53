#include "format/read/polygon.hpp"

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>

// tinyobjloader's own triangulation depends on where a polygon lies, and loses triangles.

namespace meshkiln {
namespace {

constexpr std::size_t kMaxClippedCorners = 1024;  // Clipping ears can take cubic time.

glm::dvec3 areaVector(const glm::dvec3& a, const glm::dvec3& b, const glm::dvec3& c) {
  return glm::cross(b - a, c - a);
}

void appendFan(std::span<const std::uint32_t> polygon, std::size_t hub, std::vector<std::uint32_t>& indices) {
  const std::size_t size = polygon.size();
  for (std::size_t i = hub + 1; i + 1 < hub + size; ++i) {
    for (const std::size_t corner : {hub, i, i + 1}) indices.push_back(polygon[corner % size]);
  }
}

/// Corner 0, as on a grid, unless that diagonal lies outside the quad and the other does not.
std::size_t hubOfQuad(std::span<const std::uint32_t> quad, std::span<const glm::vec3> positions) {
  const auto inside = [&](std::size_t hub) {
    const auto at = [&](std::size_t i) { return positions[quad[(hub + i) % 4]]; };
    return glm::dot(areaVector(at(0), at(1), at(2)), areaVector(at(0), at(2), at(3))) > 0;
  };
  return !inside(0) && inside(1) ? 1 : 0;
}

bool isEar(const std::array<std::uint32_t, 3>& ear, std::span<const std::uint32_t> polygon,
           std::span<const glm::vec3> positions, const glm::dvec3& facing) {
  const glm::vec3 a = positions[ear[0]], b = positions[ear[1]], c = positions[ear[2]];
  const auto turn = [&](const glm::vec3& p, const glm::vec3& q, const glm::vec3& r) {
    return glm::dot(areaVector(p, q, r), facing);
  };
  return turn(a, b, c) > 0 && std::ranges::none_of(polygon, [&](std::uint32_t index) {
           const glm::vec3 p = positions[index];
           return p != a && p != b && p != c && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 &&
                  turn(b, c, p) >= 0;
         });
}

void clipEars(std::vector<std::uint32_t> polygon, std::span<const glm::vec3> positions,
              std::vector<std::uint32_t>& indices) {
  glm::dvec3 facing(0);
  for (std::size_t i = 2; i < polygon.size(); ++i) {
    facing += areaVector(positions[polygon[0]], positions[polygon[i - 1]], positions[polygon[i]]);
  }
  for (std::size_t tip = 0, failures = 0; polygon.size() > 3 && failures < polygon.size();) {
    const std::size_t size = polygon.size();
    tip = (tip + 1) % size;
    const std::array ear{polygon[(tip + size - 1) % size], polygon[tip], polygon[(tip + 1) % size]};
    ++failures;
    if (!isEar(ear, polygon, positions, facing)) continue;
    indices.insert(indices.end(), ear.begin(), ear.end());
    polygon.erase(polygon.begin() + static_cast<std::ptrdiff_t>(tip));
    failures = 0;
  }
  appendFan(polygon, 0, indices);
}

}  // namespace

void triangulatePolygon(std::span<const std::uint32_t> polygon, std::span<const glm::vec3> positions,
                        std::vector<std::uint32_t>& indices) {
  if (polygon.size() == 3) {
    indices.insert(indices.end(), polygon.begin(), polygon.end());
  } else if (polygon.size() == 4) {
    appendFan(polygon, hubOfQuad(polygon, positions), indices);
  } else if (polygon.size() <= kMaxClippedCorners) {
    clipEars({polygon.begin(), polygon.end()}, positions, indices);
  } else {
    appendFan(polygon, 0, indices);
  }
}

}  // namespace meshkiln
