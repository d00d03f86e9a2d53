#pragma once

#include <array>
#include <atomic>
#include <glm/vec3.hpp>
#include <memory>
#include <mutex>
#include <vector>

#include "base/lanes.hpp"
#include "image/image.hpp"

namespace meshkiln {

/// A repeating image in linear light.
class MipLevel {
 public:
  using Texel = std::array<std::uint16_t, 4>;  // Red, green, blue and a spare.
  static constexpr float kWhite = 65535;

  MipLevel() = default;
  MipLevel(int width, int height);

  int width() const { return static_cast<int>(size_[0]); }
  int height() const { return static_cast<int>(size_[1]); }
  Texel* row(int y) { return &texels_[(y + 1) * stride_ + 1]; }
  const Texel* row(int y) const { return &texels_[(y + 1) * stride_ + 1]; }
  /// Once the rows are filled: copies each edge to beyond the opposite one, so that reading never wraps.
  void wrapEdges();

  /// Bilinear, 0 to `kWhite`. The first two lanes of `place` run 0..1 across and down from the top left.
  Lanes read(Lanes place) const {
    const Lanes position = place * size_ + 0.5F;
    const IntLanes whole = truncated(position);
    const Lanes beyond = position - floatsOf(whole);
    const Texel* const corner = &texels_[whole[1] * stride_ + whole[0]];
    const auto [a, b] = twoAt(corner);
    const auto [c, d] = twoAt(corner + stride_);
    const Lanes west = a + (c - a) * beyond[1];
    const Lanes east = b + (d - b) * beyond[1];
    return west + (east - west) * beyond[0];
  }

 private:
  static std::array<Lanes, 2> twoAt(const Texel* texels) {
    using Shorts = std::uint16_t __attribute__((vector_size(16)));
    Shorts both;
    std::memcpy(&both, texels, sizeof both);
    const Shorts first = __builtin_shufflevector(both, Shorts{}, 0, 8, 1, 9, 2, 10, 3, 11);
    const Shorts second = __builtin_shufflevector(both, Shorts{}, 4, 12, 5, 13, 6, 14, 7, 15);
    return {floatsOf(reinterpret_cast<IntLanes>(first)), floatsOf(reinterpret_cast<IntLanes>(second))};
  }

  Lanes size_{};  // Width and height.
  std::ptrdiff_t stride_ = 0;
  std::vector<Texel> texels_;
};

/// A texture at every scale. Level n has 2^n texels a side, or the image's own where those are fewer.
/// Large levels are made when first asked for: most runs never look that closely. Thread-safe.
class MipMap {
 public:
  explicit MipMap(std::shared_ptr<const Image> image);

  int finest() const { return static_cast<int>(levels_.size()) - 1; }
  /// Levels 0 to `last`, which is at most `finest`.
  std::span<const MipLevel> levelsUpTo(int last) const;
  /// In linear light, 0..1.
  glm::vec3 meanColor() const;

 private:
  std::shared_ptr<const Image> image_;
  mutable std::vector<MipLevel> levels_;
  mutable std::atomic<int> lastMade_;
  mutable std::mutex making_;
};

}  // namespace meshkiln
