#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <memory>
#include <string>

#include "image/image.hpp"

namespace meshkiln {

inline constexpr std::size_t kMaxLayers = 16;

/// One layer of paint. The first of a list covers everything, whatever its height and slope.
struct Layer {
  std::string name{};
  double startHeight = 0;                  // 0 is `low` and 1 is `high`.
  double blendStrength = 0;                // Width of the fade around `startHeight`, from 0.
  glm::dvec3 tint{1};                      // sRGB, 0..1.
  double tintStrength = 1;                 // 0 shows the texture alone, 1 the tint alone.
  std::shared_ptr<const Image> texture{};  // sRGB; alpha is ignored. None counts as white.
  double textureScale = 10;                // World units in one repeat, above 0.
  glm::dvec2 slope{0, 90};                 // Least and most, in degrees.
};

/// The world heights that a layer's `startHeight` of 0 and 1 stand for: `low` and `high`, times
/// `exaggeration`. If those are equal, every height counts as 0.
struct HeightRange {
  double low = 0;
  double high = 1;
  double exaggeration = 1;
};

}  // namespace meshkiln
