#pragma once

#include <array>
#include <cstdint>
#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>
#include <optional>
#include <span>

#include "image/mipmap.hpp"
#include "mesh/mesh.hpp"
#include "tools/preview/rasterizer.hpp"

namespace meshkiln::preview {

/// What of a material shows in the picture.
struct Albedo {
  glm::vec3 color{1};               // Linear light.
  const Mipmap* texture = nullptr;  // Only for a mesh with UVs.
};

/// Reads the texels that one pixel covers, as a GPU's anisotropic filter does: a row of trilinear taps along
/// the longer side of the pixel's footprint.
class TextureFilter {
 public:
  /// `perX` and `perY` are the changes of UV from one pixel to the next.
  TextureFilter(const Mipmap& texture, glm::vec2 perX, glm::vec2 perY);
  /// Linear light.
  glm::vec3 colorAt(glm::vec2 uv) const;

 private:
  const Mipmap& texture_;
  int taps_ = 1;
  glm::vec2 step_{0};  // From one tap to the next, in UV.
  int level_;
  float coarserShare_ = 0;            // Of the level before it, 0..1.
  std::span<const MipLevel> levels_;  // All but the finest, which is read from the image.
};

/// Gives the lit colour anywhere on one triangle: of a face, or of the ribbon of a line or point.
class Shader {
 public:
  Shader(const Mesh& mesh, const std::array<std::uint32_t, 3>& vertices, const Rasterizer& rasterizer,
         const Albedo& albedo, bool zUp);

  /// Linear light, for the corners' weights.
  glm::vec3 colorAt(const glm::vec3& weights) const;

 private:
  // One column for each corner.
  glm::mat3 colors_;
  glm::mat3 normals_;
  glm::mat3x2 uvs_;
  std::optional<TextureFilter> texture_;  // One serves the whole triangle, since the camera is orthographic.
};

}  // namespace meshkiln::preview
