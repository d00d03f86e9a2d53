#include <algorithm>
#include <bit>
#include <cmath>

#include "base/text.hpp"
#include "raster/bare_samples.hpp"

namespace meshkiln {
namespace {

std::string_view nameOf(RawType type) {
  return kRawTypeNames[static_cast<std::size_t>(type)];
}

/// The side of the square that fills `bytes` exactly.
std::optional<int> squareSide(std::uint64_t bytes, RawType type) {
  const auto side = static_cast<std::uint64_t>(std::sqrt(static_cast<double>(bytes) / bytesOfSample(type)));
  if (side * side * bytesOfSample(type) != bytes || side > std::numeric_limits<int>::max())
    return std::nullopt;
  return static_cast<int>(side);
}

std::array<int, 2> pixelsOf(const HeightmapOptions& options, RawType type) {
  const std::string name = options.path.string();
  const std::uint64_t bytes = file_size(options.path);
  if (options.pixels) {
    const auto [columns, rows] = *options.pixels;
    const std::uint64_t needed =
        std::uint64_t{1} * std::max(columns, 0) * std::max(rows, 0) * bytesOfSample(type);
    if (needed == bytes) return *options.pixels;
    throw InputError(
        "{}: has {} bytes, but {} x {} samples of {} take {}; correct heightmap.pixels or heightmap.type, or "
        "get "
        "a whole copy",
        name, withCommas(bytes), columns, rows, nameOf(type), withCommas(needed));
  }
  if (const auto side = squareSide(bytes, type)) return {*side, *side};
  std::string squares;
  for (const RawType other : {RawType::U8, RawType::U16Le, RawType::F32Le}) {
    if (const auto side = squareSide(bytes, other)) {
      squares += fmt::format(", or heightmap.type to {} for {} x {}", nameOf(other), *side, *side);
    }
  }
  throw InputError(
      "{}: {} bytes are not a square of {} samples; if it is whole, set heightmap.pixels to [columns, "
      "rows]{}",
      name, withCommas(bytes), nameOf(type), squares);
}

/// Ground is far smoother than its own low bytes, so the wrong byte order shows in a few rows.
bool looksSwapped(const Raster& raster) {
  constexpr int kRowsTried = 32;
  constexpr int kColumnsTried = 4096;
  constexpr int kMinSteps = 200;
  const Region window{0, 0, std::min(raster.columns, kColumnsTried), raster.rows};
  const bool isFloat = raster.largestCode == 0;
  // A float's bits rise with its size, so they show steps as well as its value does.
  const auto bitsOf = [&](float code) {
    return isFloat ? std::bit_cast<std::uint32_t>(code) : static_cast<std::uint32_t>(code) << 16;
  };
  const auto swapped = [&](std::uint32_t bits) { return __builtin_bswap32(bits) << (isFloat ? 0 : 16); };
  const auto step = [](std::uint32_t one, std::uint32_t other) {
    return std::max(one, other) - std::min(one, other);
  };

  const auto reader = raster.openReader(window);
  std::vector<float> codes(window.columns);
  std::uint64_t roughness = 0;
  std::uint64_t swappedRoughness = 0;
  int steps = 0;
  bool lowByteVaries = false;  // If not, these are just coarse heights, and smoother swapped for that reason.
  for (int row = 0; row < raster.rows; row += raster.rows / kRowsTried + 1) {
    reader->read(row, codes);
    for (std::size_t column = 1; column < codes.size(); ++column, ++steps) {
      const std::uint32_t left = bitsOf(codes[column - 1]);
      const std::uint32_t right = bitsOf(codes[column]);
      roughness += step(left, right);
      swappedRoughness += step(swapped(left), swapped(right));
      lowByteVaries |= swapped(left) >> 24 != swapped(right) >> 24;
    }
  }
  return steps >= kMinSteps && lowByteVaries && swappedRoughness < roughness / 4;
}

std::string_view remedyForSwap(RawType type) {
  if (type == RawType::F32Le) return "heightmap.type f32le is the only float, so export it little-endian";
  return type == RawType::U16Le ? "set heightmap.type to u16be" : "set heightmap.type to u16le";
}

}  // namespace

Raster openRawRaster(const HeightmapOptions& options, RawType type, const Warn& warn) {
  const auto [columns, rows] = pixelsOf(options, type);
  BareSamples samples{.path = options.path, .type = type, .columns = columns, .rows = rows};
  if (type != RawType::F32Le) samples.largestCode = type == RawType::U8 ? 255 : 65535;
  Raster raster = rasterOf(samples);
  raster.isRaw = true;
  if (type != RawType::U8 && looksSwapped(raster)) {
    warn(fmt::format("{}: the bytes of each sample look swapped; {}", options.path.string(),
                     remedyForSwap(type)));
  }
  return raster;
}

}  // namespace meshkiln
