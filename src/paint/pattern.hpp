#pragma once

// Patterns that repeat without a seam: what the built-in textures are made of.

#include <cstdint>
#include <glm/vec2.hpp>
#include <vector>

namespace meshkiln {

/// A square of numbers. Pixels beyond one side are those of the opposite one.
class Pattern {
 public:
  static constexpr int kSide = 256;

  /// `valueAt(x, y)` for every pixel.
  template <typename Function>
  static Pattern of(const Function& valueAt) {
    Pattern pattern;
    for (int y = 0; y < kSide; ++y) {
      for (int x = 0; x < kSide; ++x) pattern(x, y) = valueAt(x, y);
    }
    return pattern;
  }

  float& operator()(int x, int y) { return values_[indexOf(x, y)]; }
  float operator()(int x, int y) const { return values_[indexOf(x, y)]; }

 private:
  static int indexOf(int x, int y) { return (y & (kSide - 1)) * kSide + (x & (kSide - 1)); }

  std::vector<float> values_ = std::vector<float>(std::size_t{kSide} * kSide);
};

/// From -1 to 1, and unrelated for any two sets of arguments.
inline float randomAt(int x, int y, std::uint32_t seed) {
  std::uint32_t bits = x * 0x9e3779b1U + y * 0x7feb352dU + seed * 0x846ca68bU;
  bits = (bits ^ bits >> 16) * 0x21f0aaadU;
  bits = (bits ^ bits >> 15) * 0x735a2d97U;
  return static_cast<float>(bits >> 8) * 0x1p-23F - 1;
}

/// Gradient noise of about -1..1 with `waves` across and down. Each further octave has twice the waves
/// and `persistence` times the strength.
Pattern gradientNoise(glm::ivec2 waves, int octaves, float persistence, std::uint32_t seed);

/// The cell around the nearest of some scattered points (Worley, 1996). Lengths are in cell widths.
struct WorleyCell {
  int number = 0;
  glm::vec2 offset{0};  // From the cell's point.
  float rim = 0;        // How much farther the next point is: 0 on the cell's rim.
};

class WorleyNoise {
 public:
  WorleyNoise(glm::ivec2 cells, std::uint32_t seed);
  /// `pixel` may lie up to one repeat outside.
  WorleyCell at(glm::vec2 pixel) const;

 private:
  glm::ivec2 cells_;
  std::vector<glm::vec2> points_;  // With a ring of the opposite sides' cells around them.
  std::vector<int> numbers_;
};

/// Takes away the mean and the broad patches, by which the eye would find the repeat.
Pattern highPass(const Pattern& pattern);

/// How much a surface of these heights faces a light at the top left.
inline float reliefAt(const Pattern& heights, int x, int y) {
  return (heights(x + 1, y) - heights(x - 1, y)) * 0.3F + (heights(x, y + 1) - heights(x, y - 1)) * 0.5F;
}

}  // namespace meshkiln
