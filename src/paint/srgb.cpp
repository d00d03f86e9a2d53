#include "paint/srgb.hpp"

#include <vector>

#include "base/portable_math.hpp"

namespace meshkiln {
namespace {

constexpr int kSteps = 1 << 14;  // Of linear light. Even near black, five lie between two codes.

std::vector<float> tabulateLinear(int largestCode) {
  std::vector<float> linear(largestCode + 1);
  for (int code = 0; code <= largestCode; ++code) {
    linear[code] = static_cast<float>(srgbToLinear(static_cast<double>(code) / largestCode));
  }
  return linear;
}

std::vector<std::uint8_t> tabulateCodes() {
  std::vector<std::uint8_t> codes;
  for (int code = 0; code <= 255; ++code) {
    const auto lastStep = static_cast<std::size_t>(srgbToLinear((code + 0.5) / 255) * kSteps);
    codes.resize(lastStep + 1, static_cast<std::uint8_t>(code));
  }
  return codes;
}

}  // namespace

std::span<const float> linearOfCodes(int depth) {
  if (depth == 8) {
    static const std::vector<float> shallow = tabulateLinear(255);
    return shallow;
  }
  static const std::vector<float> deep = tabulateLinear(65535);
  return deep;
}

void encodeSrgb(const Batch3& colors, std::size_t count, std::uint8_t* pixels) {
  static const std::vector<std::uint8_t> table = tabulateCodes();
  const std::uint8_t* const codes = table.data();
  for (std::size_t channel = 0; channel < 3; ++channel) {
    std::array<int, kBatchSize> steps;
    for (std::size_t i = 0; i < count; i += kLanes) {
      const IntLanes four =
          truncated(clamp01(loadLanes(&colors[channel][i])) * static_cast<float>(kSteps) + 0.5F);
      std::memcpy(&steps[i], &four, sizeof four);
    }
    for (std::size_t i = 0; i < count; ++i) pixels[3 * i + channel] = codes[steps[i]];
  }
}

}  // namespace meshkiln
