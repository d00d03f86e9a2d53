#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "base/portable_math.hpp"

namespace meshkiln {

/// Linear light to sRGB within 1e-5, interpolated in a table that a float's leading bits index.
/// OBJ prints four decimals, for which the 8-bit codes of image/srgb_tables.hpp are too coarse.
class SrgbTable {
 public:
  SrgbTable() {
    for (std::uint32_t step = 0; step < values_.size(); ++step) {
      values_[step] = static_cast<float>(linearToSrgb(std::bit_cast<float>(kLowestBits + step * kStep)));
    }
  }

  float operator()(float linear) const {
    if (!(linear < 1)) return 1;
    if (linear < kLowest) return std::max(linear, 0.0F) * 12.92F;
    const std::uint32_t place = std::bit_cast<std::uint32_t>(linear) - kLowestBits;
    const float low = values_[place / kStep];
    return low + (values_[place / kStep + 1] - low) * (static_cast<float>(place % kStep) / kStep);
  }

 private:
  static constexpr float kLowest = 0x1p-9F;  // Below this the curve is a straight line.
  static constexpr auto kLowestBits = std::bit_cast<std::uint32_t>(kLowest);
  static constexpr std::uint32_t kStep = 1U << 17;  // 64 steps for each doubling.
  std::array<float, (std::bit_cast<std::uint32_t>(1.0F) - kLowestBits) / kStep + 1> values_{};
};

}  // namespace meshkiln
