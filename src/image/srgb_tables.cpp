#include "image/srgb_tables.hpp"

#include "base/lanes.hpp"
#include "base/portable_math.hpp"

namespace meshkiln {
namespace {

std::vector<float> tabulateLinear(int largestCode) {
  std::vector<float> linear(largestCode + 1);
  for (int code = 0; code <= largestCode; ++code) {
    linear[code] = static_cast<float>(srgbToLinear(static_cast<double>(code) / largestCode));
  }
  return linear;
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

const SrgbTables& SrgbTables::get() {
  static const SrgbTables tables;
  return tables;
}

SrgbTables::SrgbTables() : linear_(linearOfCodes(8)) {
  for (int code = 0; code <= 255; ++code) {
    const auto lastStep = static_cast<std::size_t>(srgbToLinear((code + 0.5) / 255) * kSteps);
    codes_.resize(lastStep + 1, static_cast<std::uint8_t>(code));
  }
}

void SrgbTables::encode(const float* linear, std::size_t count, std::uint8_t* codes,
                        std::size_t stride) const {
  const std::uint8_t* const table = codes_.data();
  std::size_t i = 0;
  for (; i + kLanes <= count; i += kLanes) {
    const IntLanes steps = truncated(clamp01(loadLanes(linear + i)) * kSteps + 0.5F);
    for (std::size_t lane = 0; lane < kLanes; ++lane) codes[(i + lane) * stride] = table[steps[lane]];
  }
  for (; i < count; ++i) codes[i * stride] = encode(clamp01(linear[i]));
}

}  // namespace meshkiln
