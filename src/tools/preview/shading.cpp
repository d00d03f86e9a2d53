#include "tools/preview/shading.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "base/portable_math.hpp"

namespace meshkiln::preview {
namespace {

// The sun is to the viewer's left: light from the side shows relief. Level ground gets a neutral 0.9, so
// that it shows its own colour and snow that faces the sun is hardly clipped.
constexpr glm::vec3 kToSun = glm::vec3(-3, 4, 2) / 5.3851648F;
constexpr glm::vec3 kSun(0.78, 0.75, 0.70);
constexpr glm::vec3 kSky(0.31, 0.34, 0.39);
constexpr glm::vec3 kGround(0.15, 0.14, 0.13);
constexpr glm::vec3 kUp(0, 1, 0);

glm::vec3 lightOn(const glm::vec3& normal) {
  return kSun * std::max(glm::dot(normal, kToSun), 0.0F) + glm::mix(kGround, kSky, (1 + normal.y) / 2);
}

/// In double, because the square of a face's area can leave a float's range.
glm::vec3 unitOr(const glm::dvec3& vector, const glm::vec3& otherwise) {
  const double length = glm::length(vector);
  return length > 0 ? glm::vec3(vector * (1 / length)) : otherwise;
}

glm::vec3 normalAt(const Mesh& mesh, const std::array<std::uint32_t, 3>& vertices, int corner, bool zUp) {
  if (!mesh.normals.empty() && mesh.normals[vertices[corner]] != glm::vec3(0)) {
    return withYUp(unitOr(mesh.normals[vertices[corner]], kUp), zUp);
  }
  if (!hasFaces(mesh.topology)) return kUp;
  const auto at = [&](int i) { return glm::dvec3(mesh.positions[vertices[i]]); };
  return unitOr(withYUp(glm::cross(at(1) - at(0), at(2) - at(0)), zUp), kUp);
}

}  // namespace

Coat coatOf(const Material& material, const Mipmap* texture) {
  const glm::dvec3& color = material.color;
  return {{srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b)}, texture};
}

Shader::Shader(const Mesh& mesh, const std::array<std::uint32_t, 3>& vertices, const Rasterizer& raster,
               const Coat& coat, bool zUp)
    : texture_(coat.texture) {
  const float side = hasFaces(mesh.topology) && !raster.front() ? -1 : 1;
  for (int corner = 0; corner < 3; ++corner) {
    colors_[corner] = mesh.colors.empty() ? coat.color : coat.color * mesh.colors[vertices[corner]];
    normals_[corner] = side * normalAt(mesh, vertices, corner, zUp);
    uvs_[corner] = texture_ != nullptr ? mesh.uvs[vertices[corner]] : glm::vec2(0);
  }
  if (texture_ == nullptr) return;
  // Differences, or rounding would swamp the change across a tiny triangle.
  const glm::mat3x2 change(glm::vec2(0), uvs_[1] - uvs_[0], uvs_[2] - uvs_[0]);
  footprint_ = texture_->footprintOf(change * raster.weightsPerX(), change * raster.weightsPerY());
}

glm::vec3 Shader::colorAt(const glm::vec3& weights) const {
  const glm::vec3 color = (colors_ * weights) * lightOn(unitOr(normals_ * weights, kUp));
  return texture_ != nullptr ? color * texture_->sample(uvs_ * weights, footprint_) : color;
}

}  // namespace meshkiln::preview
