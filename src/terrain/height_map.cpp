#include "terrain/height_map.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

namespace meshkiln {
namespace {

/// `encode` turns a share of the range, or NaN, into a pixel.
template <typename Encode>
Image mapOf(const HeightWindow& heights, const Region& region, const Shaping& shaping, Image image,
            Encode encode) {
  const double low = shaping.low * shaping.exaggeration;
  const double span = (shaping.high - shaping.low) * shaping.exaggeration;
  const double perUnit = span == 0 ? 0 : 1 / span;
  std::uint8_t* out = image.bytes.data();
  for (int row = region.row; row < region.row + region.rows; ++row) {
    for (const float height : std::span(&heights.at(region.column, row), region.columns)) {
      const auto pixel = encode(std::clamp((height - low) * perUnit, 0.0, 1.0) + 0.0);
      std::memcpy(out, &pixel, sizeof pixel);
      out += sizeof pixel;
    }
  }
  return image;
}

}  // namespace

Image shortHeightMap(const HeightWindow& heights, const Region& region, const Shaping& shaping) {
  return mapOf(heights, region, shaping, Image({region.columns, region.rows, 1, 16}), [](double share) {
    return static_cast<std::uint16_t>(std::isnan(share) ? 0 : std::nearbyint(share * 65535));
  });
}

Image floatHeightMap(const HeightWindow& heights, const Region& region, const Shaping& shaping) {
  // Processors differ in the bits of a NaN that they compute.
  return mapOf(heights, region, shaping, Image({region.columns, region.rows, 4, 8}),
               [](double share) { return std::isnan(share) ? kVoid : static_cast<float>(share); });
}

}  // namespace meshkiln
