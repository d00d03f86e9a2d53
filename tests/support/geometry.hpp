#pragma once

// Measurements that share no code with the product, so that a common mistake cannot hide.

#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <map>
#include <vector>

#include "mesh/mesh.hpp"

namespace meshkiln::test {

using Triangle = std::array<glm::dvec3, 3>;
using Point = std::array<double, 3>;

inline Point pointOf(const glm::dvec3& position) {
  return {position.x, position.y, position.z};
}

/// In the world; a quad gives two.
inline std::vector<Triangle> trianglesOf(const std::vector<Mesh>& meshes) {
  std::vector<Triangle> triangles;
  for (const Mesh& mesh : meshes) {
    const std::size_t corners = cornersOf(mesh.topology);
    const auto at = [&](std::size_t i) {
      return glm::dvec3(mesh.positions.at(mesh.indices.at(i))) + mesh.offset;
    };
    for (std::size_t first = 0; first < mesh.indices.size(); first += corners) {
      for (std::size_t k = 2; k < corners; ++k)
        triangles.push_back({at(first), at(first + k - 1), at(first + k)});
    }
  }
  return triangles;
}

inline glm::dvec3 areaVector(const Triangle& triangle) {
  return glm::cross(triangle[1] - triangle[0], triangle[2] - triangle[0]) / 2.0;
}

inline double areaOf(const std::vector<Mesh>& meshes) {
  double area = 0;
  for (const Triangle& triangle : trianglesOf(meshes)) area += glm::length(areaVector(triangle));
  return area;
}

inline double signedVolume(const std::vector<Mesh>& meshes) {
  double volume = 0;
  for (const Triangle& triangle : trianglesOf(meshes))
    volume += glm::dot(triangle[0], areaVector(triangle)) / 3;
  return volume;
}

/// Edges with no twin that runs the other way between bit-equal positions.
inline std::size_t openEdges(const std::vector<Mesh>& meshes) {
  std::map<std::pair<Point, Point>, int> balance;
  for (const Triangle& triangle : trianglesOf(meshes)) {
    for (std::size_t k = 0; k < 3; ++k) {
      const Point from = pointOf(triangle[k]), to = pointOf(triangle[(k + 1) % 3]);
      balance[std::minmax(from, to)] += from < to ? 1 : -1;
    }
  }
  std::size_t open = 0;
  for (const auto& [edge, excess] : balance) open += std::abs(excess);
  return open;
}

/// The height at each (z, x) that has a vertex, so row by row.
inline std::vector<float> heightsOf(const std::vector<Mesh>& meshes) {
  std::map<std::pair<float, float>, float> byPlace;
  for (const Mesh& mesh : meshes) {
    for (const glm::vec3& position : mesh.positions) byPlace[{position.z, position.x}] = position.y;
  }
  std::vector<float> heights;
  heights.reserve(byPlace.size());
  for (const auto& [place, height] : byPlace) heights.push_back(height);
  return heights;
}

}  // namespace meshkiln::test
