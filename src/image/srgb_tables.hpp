#pragma once

// Tables of the sRGB transfer function in base/portable_math.hpp, for loops over pixels and vertices.

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace meshkiln {

/// The linear light, 0..1, of every sRGB code of `depth` bits: 8 or 16.
std::span<const float> linearOfCodes(int depth);

/// Between 8-bit sRGB and linear light.
class SrgbTables {
 public:
  /// Linear light is rounded to this many steps. Even near black, five of them lie between two codes.
  static constexpr float kSteps = 1 << 14;

  static const SrgbTables& get();

  float decode(std::uint8_t code) const { return linear_[code]; }
  /// `linear` is in 0..1.
  std::uint8_t encode(float linear) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a call.
    return codes_[static_cast<int>(linear * kSteps + 0.5F)];
  }
  /// Encodes `count` values, clamped to 0..1, into every `stride`th byte.
  void encode(const float* linear, std::size_t count, std::uint8_t* codes, std::size_t stride) const;

 private:
  SrgbTables();

  std::span<const float> linear_;
  std::vector<std::uint8_t> codes_;  // For each step.
};

}  // namespace meshkiln
