#include "paint/srgb.hpp"

#include "image/srgb_tables.hpp"

namespace meshkiln {

void encodeSrgb(const Batch3& colors, std::size_t count, std::uint8_t* pixels) {
  const std::uint8_t* const codes = SrgbTables::get().codesOfSteps();
  for (std::size_t channel = 0; channel < 3; ++channel) {
    std::array<int, kBatchSize> steps;
    for (std::size_t i = 0; i < count; i += kLanes) {
      const IntLanes four = truncated(clamp01(loadLanes(&colors[channel][i])) * SrgbTables::kSteps + 0.5F);
      std::memcpy(&steps[i], &four, sizeof four);
    }
    for (std::size_t i = 0; i < count; ++i) pixels[3 * i + channel] = codes[steps[i]];
  }
}

}  // namespace meshkiln
