// OpenEXR images, written by the library itself.

#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>
#include <ImfTiledOutputFile.h>
#include <half.h>

#include <cstdlib>
#include <limits>

#include "raster/reading.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

struct Exr : Scratch {
  Exr() { setenv("MESHKILN_EXR_MODULE", MODULE_PATH, 1); }
};

constexpr int kColumns = 21, kRows = 70;  // More rows than a block has, and no whole number of tiles.
const Values kSlope = gridOf(kColumns, kRows, [](int column, int row) { return column + 20 * row; });

Values all(float value) {
  return gridOf(kColumns, kRows, [&](int, int) { return value; });
}

struct Picture {
  std::map<std::string, Values> channels{{"Y", kSlope}};
  Imf::PixelType type = Imf::FLOAT;
  Imf::Compression compression = Imf::ZIP_COMPRESSION;
  Imf::LineOrder order = Imf::INCREASING_Y;
  Imath::V2i corner{0, 0};
  std::optional<Imf::LevelMode> tiles{};
};

std::string written(const Picture& picture) {
  const Imath::Box2i window(picture.corner, picture.corner + Imath::V2i(kColumns - 1, kRows - 1));
  Imf::Header header(kColumns, kRows, window);
  header.compression() = picture.compression;
  header.lineOrder() = picture.order;
  Imf::FrameBuffer slices;
  std::map<std::string, std::vector<Imath::half>> halves;
  for (const auto& [name, values] : picture.channels) {
    header.channels().insert(name, Imf::Channel(picture.type));
    halves[name] = std::vector<Imath::half>(values.begin(), values.end());
    const void* const first =
        picture.type == Imf::HALF ? static_cast<const void*>(halves[name].data()) : values.data();
    slices.insert(name, Imf::Slice::Make(picture.type, first, window));
  }
  if (!picture.tiles) {
    Imf::OutputFile file("a.exr", header);
    file.setFrameBuffer(slices);
    file.writePixels(kRows);
    return "a.exr";
  }
  header.setTileDescription(Imf::TileDescription(16, 24, *picture.tiles));
  Imf::TiledOutputFile file("a.exr", header);
  file.setFrameBuffer(slices);
  for (int level = 0; level < file.numLevels(); ++level)
    file.writeTiles(0, file.numXTiles(level) - 1, 0, file.numYTiles(level) - 1, level);
  return "a.exr";
}

}  // namespace

TEST_CASE_FIXTURE(Exr, "an OpenEXR image gives its values, however they are stored") {
  for (const auto compression : {Imf::NO_COMPRESSION, Imf::RLE_COMPRESSION, Imf::ZIPS_COMPRESSION,
                                 Imf::ZIP_COMPRESSION, Imf::PIZ_COMPRESSION, Imf::PXR24_COMPRESSION}) {
    for (int way = 0; way < 16; ++way) {
      CAPTURE(compression);
      CAPTURE(way);
      Picture picture{.type = way & 1 ? Imf::HALF : Imf::FLOAT, .compression = compression};
      if (way & 2) picture.order = Imf::DECREASING_Y;
      if (way & 4) picture.corner = {-7, 1001};
      if (way & 8) picture.tiles = Imf::ONE_LEVEL;
      CHECK(read({written(picture)}) == kSlope);
    }
  }
  CHECK(read({written({.tiles = Imf::MIPMAP_LEVELS})}) == kSlope);
}

TEST_CASE_FIXTURE(Exr, "lossy OpenEXR compression gives values close to those saved") {
  const Values grey =
      gridOf(kColumns, kRows, [](int column, int row) { return 0.3 + (column + row) / 200.0; });
  for (const auto compression : {Imf::B44_COMPRESSION, Imf::DWAA_COMPRESSION, Imf::DWAB_COMPRESSION}) {
    const Values values = read({written({{{"Y", grey}}, Imf::HALF, compression})});
    CHECK(std::ranges::equal(values, grey,
                             [](float one, float other) { return std::abs(one - other) < 0.01; }));
  }
}

TEST_CASE_FIXTURE(Exr, "an OpenEXR image is grey or elevation as any float image is, and can be cropped") {
  CHECK_FALSE(Reading({written({{{"Y", all(0.5)}}})}).map.isElevation());
  CHECK(Reading({written({.corner = {5, -9}})}).map.isElevation());
  CHECK(read({.path = "a.exr", .flip = true, .crop = Region{3, 31, 2, 2}}) == Values{643, 644, 623, 624});
}

TEST_CASE_FIXTURE(Exr, "the heights are the only channel, or equal red, green and blue") {
  using Channels = std::map<std::string, Values>;
  for (const Channels& channels : {Channels{{"R", kSlope}}, Channels{{"height", kSlope}, {"A", all(1)}},
                                   Channels{{"Y", kSlope}, {"Z", all(9)}},
                                   Channels{{"R", kSlope}, {"G", kSlope}, {"B", kSlope}, {"N.Y", all(0)}},
                                   Channels{{"View.R", kSlope}, {"View.G", kSlope}, {"View.B", kSlope}}}) {
    CHECK(read({written({channels})}) == kSlope);
  }
  checkRefused({written({{{"R", kSlope}, {"G", all(0)}, {"B", all(0)}}})}, "heightmap.encoding");
  checkRefused({written({{{"flow", all(0)}, {"wear", kSlope}}})}, "channels (flow, wear)");
}

TEST_CASE_FIXTURE(Exr, "NaN and alpha 0 are voids in an OpenEXR image, unless alpha is 0 everywhere") {
  Values heights = kSlope, alpha = all(1), expected = kSlope;
  heights[30] = std::numeric_limits<float>::quiet_NaN();
  heights[31] = std::numeric_limits<float>::infinity();
  alpha[900] = 0;
  alpha[901] = 0.5;
  expected[30] = expected[31] = expected[900] = kHole;
  CHECK(read({written({{{"Y", heights}, {"A", alpha}}})}) == expected);
  CHECK(read({written({{{"R", heights}, {"G", heights}, {"B", heights}, {"A", alpha}}, Imf::HALF})}) ==
        expected);
  alpha = all(0);
  CHECK(read({written({{{"Y", kSlope}, {"A", alpha}}})}) == kSlope);
  alpha.back() = 1;
  expected = all(kHole);
  expected.back() = kSlope.back();
  CHECK(read({written({{{"Y", kSlope}, {"A", alpha}}})}) == expected);
}

TEST_CASE_FIXTURE(Exr, "an OpenEXR image that is cut or corrupt is refused, also outside the crop") {
  for (const Picture& picture :
       {Picture{}, Picture{.compression = Imf::NO_COMPRESSION}, Picture{.order = Imf::DECREASING_Y},
        Picture{.tiles = Imf::ONE_LEVEL}, Picture{.tiles = Imf::MIPMAP_LEVELS}}) {
    const std::string whole = load(written(picture));
    for (const std::size_t length : {std::size_t{6}, std::size_t{100}, whole.size() / 2, whole.size() - 1}) {
      CAPTURE(length);
      checkRefused({save("cut.exr", whole.substr(0, length))}, "truncated");
      checkRefused({.path = "cut.exr", .crop = Region{0, 40, 2, 2}}, "truncated");
    }
  }
  std::string bytes = load(written({}));
  bytes[bytes.size() - 20] ^= 0x55;
  checkRefused({save("changed.exr", bytes)}, "corrupt");
}

TEST_CASE_FIXTURE(Exr, "without the OpenEXR module, the error says what to install") {
  setenv("MESHKILN_EXR_MODULE", "absent.so", 1);
  checkRefused({written({})}, "libopenexr-dev");
  setenv("MESHKILN_EXR_MODULE", save("broken.so", "not a library").c_str(), 1);
  checkRefused({"a.exr"}, "install OpenEXR");
}
