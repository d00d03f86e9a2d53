#pragma once

#include <array>
#include <cmath>
#include <cstdint>

namespace meshkiln::preview {

/// Between 8-bit sRGB and linear light.
class SrgbTables {
 public:
  static const SrgbTables& get();

  float decode(std::uint8_t code) const { return linear_[code]; }
  /// `linear` is in 0..1.
  std::uint8_t encode(float linear) const { return codes_[static_cast<int>(std::sqrt(linear) * kSteps)]; }

 private:
  SrgbTables();

  static constexpr int kSteps = 4096;  // Of the square root, which spaces the dark codes well.
  std::array<float, 256> linear_{};
  std::array<std::uint8_t, kSteps + 1> codes_{};
};

}  // namespace meshkiln::preview
