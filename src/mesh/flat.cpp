#include "mesh/flat.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

namespace meshkiln {
namespace {

template <typename Value>
void gather(const std::vector<Value>& values, const std::vector<std::uint32_t>& indices,
            std::vector<Value>& out) {
  out.resize(values.empty() ? 0 : indices.size());
  for (std::size_t i = 0; i < out.size(); ++i) out[i] = values[indices[i]];
}

/// The cross product of the diagonals serves a quad, and a triangle as a quad with a repeated corner.
template <std::size_t kCorners>
void fillFaceNormals(Mesh& flat) {
  for (std::size_t first = 0; first < flat.positions.size(); first += kCorners) {
    const glm::vec3* const corner = &flat.positions[first];
    const glm::dvec3 area =
        glm::cross(glm::dvec3(corner[2] - corner[0]), glm::dvec3(corner[kCorners - 1] - corner[1]));
    const double squared = glm::dot(area, area);
    // Rounding can collapse a face far from the origin. Adding 0 clears negative zeros.
    const glm::vec3 normal = squared > 0 ? area * (1 / std::sqrt(squared)) + 0.0 : glm::dvec3(0, 1, 0);
    std::fill_n(&flat.normals[first], kCorners, normal);
  }
}

}  // namespace

void flatten(const Mesh& shared, bool withNormals, Mesh& flat) {
  flat.topology = shared.topology;
  flat.offset = shared.offset;
  flat.submeshes = shared.submeshes;
  flat.pattern = shared.pattern;
  if (flat.pattern) flat.pattern->flat = true;
  gather(shared.positions, shared.indices, flat.positions);
  gather(shared.uvs, shared.indices, flat.uvs);
  flat.indices.resize(shared.indices.size());
  std::iota(flat.indices.begin(), flat.indices.end(), 0);
  flat.normals.resize(withNormals ? flat.positions.size() : 0);
  if (!withNormals) return;
  if (flat.topology == Topology::Quads) {
    fillFaceNormals<4>(flat);
  } else {
    fillFaceNormals<3>(flat);
  }
}

}  // namespace meshkiln
