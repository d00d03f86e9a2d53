#pragma once

#include <array>
#include <glm/mat3x2.hpp>
#include <glm/mat3x3.hpp>

#include "mesh/mesh.hpp"
#include "tools/preview/mipmap.hpp"
#include "tools/preview/rasterizer.hpp"

namespace meshkiln::preview {

/// A material, ready to be drawn.
struct Coat {
  glm::vec3 color{1};               // Linear light.
  const Mipmap* texture = nullptr;  // Only for a mesh with UVs.
};

Coat coatOf(const Material& material, const Mipmap* texture);

/// Gives the lit colour anywhere on one triangle: of a face, or of the ribbon of a line or point.
class Shader {
 public:
  Shader(const Mesh& mesh, const std::array<std::uint32_t, 3>& vertices, const Rasterizer& raster,
         const Coat& coat, bool zUp);

  /// Linear light, for the corners' weights.
  glm::vec3 colorAt(const glm::vec3& weights) const;

 private:
  // One column for each corner.
  glm::mat3 colors_;
  glm::mat3 normals_;
  glm::mat3x2 uvs_;
  const Mipmap* texture_;
  Mipmap::Footprint footprint_;  // The same all over, since the camera is orthographic.
};

}  // namespace meshkiln::preview
