#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

namespace meshkiln {

/// Rows run from the top. A pixel's samples lie together, and 16-bit ones are little-endian.
struct ImageLayout {
  int width = 0;
  int height = 0;
  int channels = 0;  // 1 grey, 2 grey and alpha, 3 RGB, 4 RGBA.
  int depth = 8;     // Bits in a sample: 8 or 16.

  std::size_t pixelBytes() const { return static_cast<std::size_t>(channels) * (depth / 8); }
  std::size_t rowBytes() const { return pixelBytes() * width; }
  std::size_t pixels() const { return static_cast<std::size_t>(width) * height; }
  bool operator==(const ImageLayout&) const = default;
};

/// Sample number `index` of a row, or of a whole image, whose samples have `depth` bits.
inline unsigned sampleAt(std::span<const std::uint8_t> bytes, int depth, std::size_t index) {
  return depth == 8 ? bytes[index] : bytes[2 * index] | bytes[2 * index + 1] << 8;
}

/// Samples as a file stores them: no gamma or colour profile is applied.
struct Image : ImageLayout {
  std::vector<std::uint8_t> bytes;

  Image() = default;
  /// All zero.
  explicit Image(const ImageLayout& layout) : ImageLayout(layout), bytes(rowBytes() * height) {}

  std::span<std::uint8_t> row(int y) { return {bytes.data() + y * rowBytes(), rowBytes()}; }
  std::span<const std::uint8_t> row(int y) const { return {bytes.data() + y * rowBytes(), rowBytes()}; }
  unsigned sample(int x, int y, int channel) const {
    return sampleAt(row(y), depth, static_cast<std::size_t>(x) * channels + channel);
  }
  unsigned largestCode() const { return (1U << depth) - 1; }
  bool operator==(const Image&) const = default;
};

}  // namespace meshkiln
