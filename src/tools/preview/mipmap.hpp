#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <vector>

#include "image/image.hpp"

namespace meshkiln::preview {

/// A texture at every power of two of smallness, filtered in linear light as a GPU would, so that the preview
/// shows what a viewer will. The bake's MipMap filters better, and needs over twice the memory.
class Mipmap {
 public:
  /// How to read the texels that one pixel covers: a row of taps at one level of detail.
  struct Footprint {
    glm::vec2 step{0};  // From one tap to the next, in UV.
    int taps = 1;
    std::size_t level = 0;
    float coarser = 0;  // The next level's share, 0..1.
  };

  /// `image` is sRGB, of any layout. Alpha is dropped.
  Mipmap(const Image& image, bool repeats);

  /// `perX` and `perY` are the changes of UV from one pixel to the next.
  Footprint footprintOf(glm::vec2 perX, glm::vec2 perY) const;
  /// Linear light.
  glm::vec3 sample(glm::vec2 uv, const Footprint& footprint) const;
  std::size_t bytes() const { return levels_[0].bytes.size() * 4 / 3; }

 private:
  glm::vec3 bilinear(const Image& level, glm::vec2 uv) const;

  std::vector<Image> levels_;  // 8-bit sRGB, down to one texel.
  bool repeats_;
};

}  // namespace meshkiln::preview
