#pragma once

// Tables of the sRGB transfer function in base/portable_math.hpp, for loops over pixels and vertices.

#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/portable_math.hpp"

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

/// Linear light to sRGB within 1e-5, for colours that are stored with more than 8 bits, such as OBJ's four
/// decimals. It interpolates between steps that a float's leading bits index.
class SrgbCurve {
 public:
  SrgbCurve() {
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
