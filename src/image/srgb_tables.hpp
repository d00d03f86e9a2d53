#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace meshkiln {

/// The linear light, 0..1, of every sRGB code of `depth` bits: 8 or 16.
std::span<const float> linearOfCodes(int depth);

/// Between 8-bit sRGB and linear light.
class SrgbTables {
 public:
  static constexpr float kSteps = 1 << 14;  // Of linear light. Even near black, five lie between two codes.

  static const SrgbTables& get();

  float decode(std::uint8_t code) const { return linear_[code]; }
  /// `linear` is in 0..1.
  std::uint8_t encode(float linear) const {
    // NOLINTNEXTLINE(bugprone-incorrect-roundings): never negative, and lround is a call.
    return codes_[static_cast<int>(linear * kSteps + 0.5F)];
  }
  /// The code of each step, for a caller that rounds several values at once.
  const std::uint8_t* codesOfSteps() const { return codes_.data(); }

 private:
  SrgbTables();

  std::span<const float> linear_;
  std::vector<std::uint8_t> codes_;
};

}  // namespace meshkiln
