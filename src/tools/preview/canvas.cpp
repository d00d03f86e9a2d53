#include "tools/preview/canvas.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "image/srgb_tables.hpp"

namespace meshkiln::preview {
namespace {

constexpr float kLargestRoot = 1023;

// Vulkan's standard sample locations. No two share a row or a column, which suits nearly level edges.
constexpr std::array<glm::ivec2, 8> kEight{
    {{9, 5}, {7, 11}, {13, 9}, {5, 3}, {3, 13}, {1, 7}, {11, 15}, {15, 1}}};
constexpr std::array<glm::ivec2, 4> kFour{{{6, 2}, {14, 6}, {2, 10}, {10, 14}}};
constexpr std::array<glm::ivec2, 2> kTwo{{{12, 12}, {4, 4}}};

/// Fewer samples in a large picture, which keeps the canvas within 1 GiB.
std::span<const glm::ivec2> patternFor(int width, int height) {
  if (width * height <= 2048 * 2048) return kEight;
  if (width * height <= 8192 * 4096) return kFour;
  return kTwo;
}

Canvas::Sample background() {
  const SrgbTables& srgb = SrgbTables::get();
  return {-std::numeric_limits<float>::infinity(),
          pack({srgb.decode(0x30), srgb.decode(0x32), srgb.decode(0x36)})};
}

}  // namespace

PackedColor pack(const glm::vec3& linear) {
  const auto code = [](float value) {
    const float root = value > 0 ? std::sqrt(std::min(value, 1.0F)) : 0;
    return (static_cast<PackedColor>(2 * kLargestRoot * root) + 1) / 2;  // Rounds, without a call.
  };
  return code(linear.r) | code(linear.g) << 10 | code(linear.b) << 20;
}

Canvas::Canvas(int width, int height)
    : width_(width),
      height_(height),
      pattern_(patternFor(width, height)),
      samples_(indexOf(0, height), background()) {}

std::uint64_t Canvas::bytesFor(int width, int height) {
  return (patternFor(width, height).size() * sizeof(Sample) + 3) * width * height;
}

Image Canvas::resolve(Workers& workers) const {
  Image image({.width = width_, .height = height_, .channels = 3});
  const SrgbTables& srgb = SrgbTables::get();
  const float share = 1 / static_cast<float>(pattern_.size());
  const auto resolveRow = [&](std::size_t y, std::size_t) {
    std::uint8_t* code = image.row(static_cast<int>(y)).data();
    for (int x = 0; x < width_; ++x) {
      glm::vec3 sum(0);
      for (const Sample& sample : std::span(&samples_[indexOf(x, static_cast<int>(y))], pattern_.size())) {
        const PackedColor color = sample.color;
        const glm::vec3 root = glm::vec3(color & 1023, color >> 10 & 1023, color >> 20) * (1 / kLargestRoot);
        sum += root * root;
      }
      for (int channel = 0; channel < 3; ++channel) *code++ = srgb.encode(sum[channel] * share);
    }
  };
  workers.inOrder(height_, {.produce = resolveRow, .consume = [](std::size_t, std::size_t) {}});
  return image;
}

}  // namespace meshkiln::preview
