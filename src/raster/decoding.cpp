#include "raster/decoding.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"
#include "base/lanes.hpp"
#include "raster/gdal_interface.hpp"

namespace meshkiln {
namespace {

constexpr float kUntaggedVoid = -32768;

float greyOf(const Decoding& decoding, float red, float green, float blue) {
  if (std::isnan(red + green + blue)) return kVoid;
  if (red == green && green == blue) return green;
  if (decoding.encoding == HeightEncoding::Auto) {
    throw InputError(
        "{}: a colour image has no one height; set heightmap.encoding to terrain-rgb or terrarium for map "
        "tiles, "
        "or to gray or meters to use its brightness",
        decoding.name);
  }
  return static_cast<float>(0.2126 * red + 0.7152 * green + 0.0722 * blue);
}

void markVoids(const Decoding& decoding, std::span<float> row, RasterStats& stats) {
  const float nodata = decoding.nodata.value_or(kVoid);
  int untagged = 0;
  for (float& code : row) {
    untagged += code == kUntaggedVoid ? 1 : 0;
    const float marked = code == nodata || code == kUntaggedVoid ? kVoid : code;
    code = std::abs(code) < gdal::kBeyondAnyHeight ? marked : kVoid;
  }
  if (nodata != kUntaggedVoid) stats.untaggedVoids += untagged;
}

}  // namespace

void RasterStats::include(std::span<const float> values) {
  Lanes lows = Lanes{} + low;
  Lanes highs = Lanes{} + high;
  IntLanes counts{};
  for (; values.size() >= kLanes; values = values.subspan(kLanes)) {
    const Lanes lanes = loadLanes(values.data());
    lows = lesserOf(lows, lanes);
    highs = greaterOf(highs, lanes);
    counts -= isNan(lanes);
  }
  for (std::size_t lane = 0; lane < kLanes; ++lane)
    include({lows[lane], highs[lane], static_cast<std::uint64_t>(counts[lane])});
  for (const float value : values)
    include(std::isnan(value) ? RasterStats{.voids = 1} : RasterStats{value, value});
}

void RasterStats::include(const RasterStats& other) {
  // Adding 0 turns -0 into 0, so that the result does not depend on which came first.
  low = std::min(low, other.low) + 0.0F;
  high = std::max(high, other.high) + 0.0F;
  voids += other.voids;
  untaggedVoids += other.untaggedVoids;
}

void mergeChannels(const Decoding& decoding, std::span<const float> codes, std::span<float> merged) {
  const auto each = [&](auto merge) {
    for (std::size_t pixel = 0; pixel < merged.size(); ++pixel) {
      merged[pixel] = static_cast<float>(merge(codes[3 * pixel], codes[3 * pixel + 1], codes[3 * pixel + 2]));
    }
  };
  if (decoding.encoding == HeightEncoding::TerrainRgb) {
    each([](double red, double green, double blue) {
      return (red * 65536 + green * 256 + blue - 100000) / 10;
    });
  } else if (decoding.encoding == HeightEncoding::Terrarium) {
    each([](double red, double green, double blue) { return red * 256 + green + blue / 256 - 32768; });
  } else {
    each([&](float red, float green, float blue) { return greyOf(decoding, red, green, blue); });
  }
}

void decodeRow(const Decoding& decoding, std::span<float> row, RasterStats& stats) {
  if (decoding.seeksVoids) markVoids(decoding, row, stats);
  if (const double scale = decoding.scale, offset = decoding.offset; scale != 1 || offset != 0) {
    for (float& value : row) value = static_cast<float>(value * scale + offset);
  }
  if (const float divisor = decoding.divisor; divisor != 1) {
    for (float& value : row) value /= divisor;
  }
  stats.include(row);
}

}  // namespace meshkiln
