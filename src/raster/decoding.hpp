#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <string>

#include "raster/options.hpp"

namespace meshkiln {

/// What a pass over the samples found.
struct RasterStats {
  float low = std::numeric_limits<float>::infinity();  // Of the valid samples.
  float high = -std::numeric_limits<float>::infinity();
  std::uint64_t voids = 0;
  std::uint64_t untaggedVoids = 0;  // Those that were -32768 without the file or `nodata` saying so.

  void include(std::span<const float> values);
  void include(const RasterStats& other);
};

/// How stored codes become source values: (code * scale + offset) / divisor.
struct Decoding {
  std::string name;  // The file's, for messages.
  HeightEncoding encoding = HeightEncoding::Auto;
  bool seeksVoids = false;
  std::optional<float> nodata;
  double scale = 1;
  double offset = 0;
  float divisor = 1;
};

inline bool isTileEncoding(HeightEncoding encoding) {
  return encoding == HeightEncoding::TerrainRgb || encoding == HeightEncoding::Terrarium;
}

/// Turns each colour of `codes` into one code. Under `Auto`, throws an InputError if one is not grey.
void mergeChannels(const Decoding& decoding, std::span<const float> codes, std::span<float> merged);

/// Turns a row of codes into source values, and adds it to `stats`.
void decodeRow(const Decoding& decoding, std::span<float> row, RasterStats& stats);

}  // namespace meshkiln
