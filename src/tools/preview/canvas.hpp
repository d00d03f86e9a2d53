#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <span>
#include <vector>

#include "base/workers.hpp"
#include "image/image.hpp"

namespace meshkiln::preview {

/// Ten bits for the square root of each channel: as even to the eye as sRGB, and cheaper to undo.
using PackedColor = std::uint32_t;

/// `linear` is clipped to 0..1.
PackedColor pack(const glm::vec3& linear);

/// A multisampled colour and depth buffer.
class Canvas {
 public:
  struct Sample {
    float nearness;
    PackedColor color;
  };
  static constexpr std::size_t kMaxSamples = 8;

  /// Filled with the background.
  Canvas(int width, int height);
  static std::uint64_t bytesFor(int width, int height);

  int width() const { return width_; }
  int height() const { return height_; }
  /// Where a pixel's samples lie, in sixteenths from its top left corner.
  std::span<const glm::ivec2> pattern() const { return pattern_; }
  Sample* pixel(int x, int y) { return &samples_[indexOf(x, y)]; }

  /// Averages each pixel in linear light.
  Image resolve(Workers& workers) const;

 private:
  std::size_t indexOf(int x, int y) const {
    return (static_cast<std::size_t>(y) * width_ + x) * pattern_.size();
  }

  int width_;
  int height_;
  std::span<const glm::ivec2> pattern_;
  std::vector<Sample> samples_;
};

}  // namespace meshkiln::preview
