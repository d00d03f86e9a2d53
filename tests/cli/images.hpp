#pragma once

#include <cmath>

#include "base/bytes.hpp"
#include "cli/building.hpp"
#include "image/image_reader.hpp"
#include "image/png_writer.hpp"

namespace meshkiln::test {

/// `codeAt(x, y, channel)` gives each sample.
template <typename CodeAt>
std::string savePng(const std::string& path, const ImageLayout& layout, CodeAt codeAt) {
  Image image(layout);
  auto byte = image.bytes.begin();
  for (int y = 0; y < layout.height; ++y) {
    for (int i = 0; i < layout.width * layout.channels; ++i) {
      const auto code = static_cast<unsigned>(codeAt(i / layout.channels, y, i % layout.channels));
      for (int shift = 0; shift < layout.depth; shift += 8) *byte++ = code >> shift & 0xFF;
    }
  }
  return save(path, encodePng(image));
}

inline std::string savePlainPng(const std::string& path, const glm::ivec3& color) {
  return savePng(path, {2, 2, 3}, [&](int, int, int channel) { return color[channel]; });
}

inline Image imageIn(const std::string& path) {
  return decodeImage(load(path), path);
}

inline glm::ivec3 pixelOf(const Image& image, int x, int y) {
  return {image.sample(x, y, 0), image.sample(x, y, 1), image.sample(x, y, 2)};
}

/// An elevation file of 9 x 9 samples that rises from 100 m in the west to 108 m in the east. With `holed`,
/// the 5 x 5 samples of the north-west corner are voids.
inline std::string saveRamp(bool holed) {
  std::vector<float> heights;
  for (int row = 0; row < 9; ++row) {
    for (int column = 0; column < 9; ++column)
      heights.push_back(holed && row < 5 && column < 5 ? NAN : static_cast<float>(100 + column));
  }
  return save("ramp.r32", bytesOf(heights));
}

/// Builds a folder, and again from the printed preset: the same files, and no warning.
inline void checkRoundTrip(const Words& words) {
  save("printed/preset.json", runMeshkiln(words + Words{"--print-preset"}).out);
  runMeshkiln(words + Words{"-o", "first/"});
  const Outcome again = runMeshkiln({words.front(), "printed/preset.json", "-o", "again/"});
  CHECK_MESSAGE(!contains(again.err, "warning"), again.err);
  CHECK_MESSAGE(contents("first") == contents("again"), load("printed/preset.json"));
  for (const char* folder : {"first", "again"}) std::filesystem::remove_all(folder);
}

}  // namespace meshkiln::test
