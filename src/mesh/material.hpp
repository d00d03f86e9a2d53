#pragma once

#include <glm/vec3.hpp>
#include <memory>
#include <string>

namespace meshkiln {

/// An image as a file would hold it.
struct Texture {
  std::string name;       // A file name's stem, distinct for each texture of a run.
  std::string extension;  // "png" or "jpg".
  std::string bytes;
  bool repeats = true;   // False clamps to the edge.
  bool isBaked = false;  // It belongs to one chunk.
};

struct Material {
  std::string name;      // Distinct for each material of a run.
  glm::dvec3 color{1};   // sRGB, 0..1. Multiplies the texture and the vertex colours.
  double roughness = 1;  // 0..1.
  double metallic = 0;   // 0..1.
  std::shared_ptr<const Texture> texture{};
};

using SharedMaterial = std::shared_ptr<const Material>;

}  // namespace meshkiln
