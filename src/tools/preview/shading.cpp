#include "tools/preview/shading.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

namespace meshkiln::preview {
namespace {

// The sun is to the viewer's left: light from the side shows relief. Level ground gets a neutral 0.9, so
// that it shows its own colour and snow that faces the sun is hardly clipped.
constexpr glm::vec3 kToSun = glm::vec3(-3, 4, 2) / 5.3851648F;
constexpr glm::vec3 kSun(0.78, 0.75, 0.70);
constexpr glm::vec3 kSky(0.31, 0.34, 0.39);
constexpr glm::vec3 kGround(0.15, 0.14, 0.13);
constexpr glm::vec3 kUp(0, 1, 0);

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

TextureFilter::TextureFilter(const Mipmap& texture, glm::vec2 perX, glm::vec2 perY)
    : texture_(texture), level_(texture.finest()), levels_(texture.levelsUpTo(std::max(level_ - 1, 0))) {
  constexpr float kMaxTaps = 8;
  const glm::vec2 size(texture.image().width, texture.image().height);
  const float alongX = glm::length(perX * size), alongY = glm::length(perY * size);
  if (!std::isfinite(alongX + alongY)) {
    level_ = 0;
  } else if (const float longer = std::max(alongX, alongY); longer > 1) {
    const float taps = std::min(std::ceil(longer / std::max(std::min(alongX, alongY), 1.0F)), kMaxTaps);
    taps_ = static_cast<int>(taps);
    step_ = (alongX > alongY ? perX : perY) / taps;
    float texels = longer / taps;  // Across one tap.
    for (; texels >= 2 && level_ > 0; --level_) texels /= 2;
    if (level_ > 0) coarserShare_ = std::max(texels - 1, 0.0F);
  }
}

glm::vec3 TextureFilter::colorAt(glm::vec2 uv) const {
  Lanes sum{};
  for (int tap = 0; tap < taps_; ++tap) {
    glm::vec2 at = uv + step_ * (static_cast<float>(2 * tap + 1 - taps_) / 2);
    if (texture_.repeats()) at -= glm::floor(at);
    const Lanes place = clamp01(Lanes{at.x, at.y});  // Also for the NaN of coordinates near overflow.
    const Lanes color = level_ == texture_.finest() ? texture_.readImage(place) : levels_[level_].read(place);
    sum += coarserShare_ > 0 ? color + (levels_[level_ - 1].read(place) - color) * coarserShare_ : color;
  }
  return glm::vec3(sum[0], sum[1], sum[2]) / (static_cast<float>(taps_) * MipLevel::kWhite);
}

Shader::Shader(const Mesh& mesh, const std::array<std::uint32_t, 3>& vertices, const Rasterizer& rasterizer,
               const Albedo& albedo, bool zUp) {
  const float side = hasFaces(mesh.topology) && !rasterizer.front() ? -1 : 1;
  for (int corner = 0; corner < 3; ++corner) {
    colors_[corner] = mesh.colors.empty() ? albedo.color : albedo.color * mesh.colors[vertices[corner]];
    normals_[corner] = side * normalAt(mesh, vertices, corner, zUp);
    uvs_[corner] = albedo.texture != nullptr ? mesh.uvs[vertices[corner]] : glm::vec2(0);
  }
  if (albedo.texture == nullptr) return;
  // Differences, or rounding would swamp the change across a tiny triangle.
  const glm::mat3x2 change(glm::vec2(0), uvs_[1] - uvs_[0], uvs_[2] - uvs_[0]);
  texture_.emplace(*albedo.texture, change * rasterizer.weightsPerX(), change * rasterizer.weightsPerY());
}

glm::vec3 Shader::colorAt(const glm::vec3& weights) const {
  const glm::vec3 normal = unitOr(normals_ * weights, kUp);
  const glm::vec3 light =
      kSun * std::max(glm::dot(normal, kToSun), 0.0F) + glm::mix(kGround, kSky, (1 + normal.y) / 2);
  const glm::vec3 color = (colors_ * weights) * light;
  return texture_ ? color * texture_->colorAt(uvs_ * weights) : color;
}

}  // namespace meshkiln::preview
