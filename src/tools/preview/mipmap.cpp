#include "tools/preview/mipmap.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "image/srgb_tables.hpp"

namespace meshkiln::preview {
namespace {

constexpr float kMaxTaps = 8;

Image asRgb8(const Image& image) {
  if (image.channels == 3 && image.depth == 8) return image;
  Image rgb({.width = image.width, .height = image.height, .channels = 3});
  for (std::size_t i = 0; i < rgb.bytes.size(); ++i) {
    const unsigned code =
        sampleAt(image.bytes, image.depth, i / 3 * image.channels + (image.channels < 3 ? 0 : i % 3));
    rgb.bytes[i] = static_cast<std::uint8_t>(image.depth == 8 ? code : (code + 128) / 257);
  }
  return rgb;
}

glm::vec3 texelAt(const Image& level, int x, int y, const SrgbTables& srgb) {
  const std::uint8_t* codes = &level.bytes[3 * (static_cast<std::size_t>(y) * level.width + x)];
  return {srgb.decode(codes[0]), srgb.decode(codes[1]), srgb.decode(codes[2])};
}

/// The shares of texels 2i, 2i + 1 and 2i + 2 of a row of `size` in texel i of the halved row.
struct Shares {
  int count;
  glm::vec3 weights;
};

Shares sharesOf(int i, int size) {
  if (size == 1) return {1, {1, 0, 0}};
  if (size % 2 == 0) return {2, {0.5, 0.5, 0}};
  const int half = size / 2;
  return {3, glm::vec3(half - i, half, i + 1) / static_cast<float>(size)};
}

Image halved(const Image& level) {
  const SrgbTables& srgb = SrgbTables::get();
  Image half({.width = std::max(level.width / 2, 1), .height = std::max(level.height / 2, 1), .channels = 3});
  std::uint8_t* code = half.bytes.data();
  for (int y = 0; y < half.height; ++y) {
    const Shares down = sharesOf(y, level.height);
    for (int x = 0; x < half.width; ++x) {
      const Shares across = sharesOf(x, level.width);
      glm::vec3 sum(0);
      for (int j = 0; j < down.count; ++j) {
        for (int i = 0; i < across.count; ++i) {
          sum += texelAt(level, 2 * x + i, 2 * y + j, srgb) * (across.weights[i] * down.weights[j]);
        }
      }
      for (int channel = 0; channel < 3; ++channel) *code++ = srgb.encode(std::min(sum[channel], 1.0F));
    }
  }
  return half;
}

/// The two texels around a coordinate, and the second's share.
struct Between {
  int first;
  int second;
  float share;
};

Between between(float coordinate, int size, bool repeats) {
  if (repeats) coordinate -= std::floor(coordinate);
  // Texel centres lie at halves, and NaN, from coordinates near overflow, becomes 0.
  const float place = (coordinate > 0 ? std::min(coordinate, 1.0F) : 0) * static_cast<float>(size) + 0.5F;
  const int second = static_cast<int>(place);
  const int last = size - 1;
  return {second > 0 ? second - 1
          : repeats  ? last
                     : 0,
          second < size ? second
          : repeats     ? 0
                        : last,
          place - static_cast<float>(second)};
}

}  // namespace

Mipmap::Mipmap(const Image& image, bool repeats) : repeats_(repeats) {
  levels_.push_back(asRgb8(image));
  while (levels_.back().pixels() > 1) levels_.push_back(halved(levels_.back()));
}

Mipmap::Footprint Mipmap::footprintOf(glm::vec2 perX, glm::vec2 perY) const {
  const glm::vec2 size(levels_[0].width, levels_[0].height);
  const float alongX = glm::length(perX * size), alongY = glm::length(perY * size);
  const float longer = std::max(alongX, alongY);
  if (!std::isfinite(alongX + alongY)) return {.level = levels_.size() - 1};
  if (longer <= 1) return {};
  const float taps = std::min(std::ceil(longer / std::max(std::min(alongX, alongY), 1.0F)), kMaxTaps);
  Footprint footprint{.step = (alongX > alongY ? perX : perY) / taps, .taps = static_cast<int>(taps)};
  float texels = longer / taps;  // Across one tap.
  for (; texels >= 2 && footprint.level + 1 < levels_.size(); ++footprint.level) texels /= 2;
  if (footprint.level + 1 < levels_.size()) footprint.coarser = std::max(texels - 1, 0.0F);
  return footprint;
}

glm::vec3 Mipmap::sample(glm::vec2 uv, const Footprint& footprint) const {
  glm::vec3 sum(0);
  for (int tap = 0; tap < footprint.taps; ++tap) {
    const glm::vec2 at = uv + footprint.step * (static_cast<float>(2 * tap + 1 - footprint.taps) / 2);
    const glm::vec3 fine = bilinear(levels_[footprint.level], at);
    sum += footprint.coarser > 0
               ? glm::mix(fine, bilinear(levels_[footprint.level + 1], at), footprint.coarser)
               : fine;
  }
  return sum / static_cast<float>(footprint.taps);
}

glm::vec3 Mipmap::bilinear(const Image& level, glm::vec2 uv) const {
  const SrgbTables& srgb = SrgbTables::get();
  const Between x = between(uv.x, level.width, repeats_), y = between(uv.y, level.height, repeats_);
  const auto across = [&](int row) {
    return glm::mix(texelAt(level, x.first, row, srgb), texelAt(level, x.second, row, srgb), x.share);
  };
  return glm::mix(across(y.first), across(y.second), y.share);
}

}  // namespace meshkiln::preview
