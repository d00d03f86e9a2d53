#pragma once

#include "raster/raster.hpp"

namespace meshkiln {

/// Uncompressed rows with nothing between them: a RAW file, or the body of a binary PGM.
struct BareSamples {
  std::filesystem::path path;
  RawType type = RawType::U8;
  int columns = 0;
  int rows = 0;
  int channels = 1;
  std::uint64_t start = 0;  // Bytes before the first sample.
  double largestCode = 0;   // 0 for floats. A code above it is an error.
};

int bytesOfSample(RawType type);

Raster rasterOf(const BareSamples& samples);

}  // namespace meshkiln
