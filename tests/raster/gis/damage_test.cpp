#include <random>

#include "raster/gis/rasters.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

TEST_CASE_FIXTURE(Gis, "a truncated raster is refused, even if the crop is whole") {
  const Region corner{0, 0, 2, 2};
  for (const char* flags : {"", "-co TILED=YES -co COMPRESS=LZW", "-of ENVI", "-of EHdr", "-of GSBG"}) {
    checkRefused(
        {.path = cut(six("a.dat", fmt::format("-of GTiff -outsize 600 600 {}", flags)), 40), .crop = corner},
        "truncated");
    for (const auto& [name, bytes] : contents()) std::filesystem::remove(name);
  }
  checkRefused({cut(six("a.nc", "-outsize 600 600"), 20000)}, "truncated");
  checkRefused({.path = save("a.asc", esriGrid(2, 3, "1 2\n3 4\n5")), .crop = corner}, "5 samples");
  checkRefused({save("a.asc", esriGrid(200'000, 200'000, "1 2 3"))}, "truncated");
  checkRefused({save("a.tif", "just some words")}, "not a kind of heightmap");
}

TEST_CASE_FIXTURE(Gis, "a file that lacks its last bytes is refused where GDAL would not notice") {
  const auto check = [](const std::string& path, const std::string& data, int bytes) {
    CHECK(read({path}).back() == 6);
    cut(data, bytes);
    checkRefused({path}, "truncated");
  };
  check(six("a.nc"), "a.nc", 1);
  check(six("b.nc", "-co FORMAT=NC2"), "b.nc", 1);
  check(six("a.map", "-of PCRaster"), "a.map", 1);
  check(six("a.pix", "-outsize 600 600"), "a.pix", 100'000);
  CHECK(read({six("tiled.pix", "-co INTERLEAVING=TILED")}) == kSix);
  check(six("a.mpr", "-outsize 90 60"), "a.mp#", 1);
  check(six("a.img", "-outsize 121 121 -a_srs EPSG:32632"), "a.img", 1000);
  // An edit in place moves a TIFF's tags to its end.
  const auto edit = [](auto, auto band) { GDALSetRasterNoDataValue(band, -1234.5); };
  check(changed(six("a.tif"), edit), "a.tif", 30);
}

TEST_CASE_FIXTURE(Gis, "a netCDF file with records must hold the last one") {
  const auto numbers = [](std::initializer_list<int> values) {
    std::string bytes;
    for (const int value : values) bytes += {0, 0, static_cast<char>(value >> 8), static_cast<char>(value)};
    return bytes;
  };
  const auto named = [&](char letter) { return numbers({1}) + std::string{letter, 0, 0, 0}; };
  // int z(y, x), with 3 records along y and 2 columns. The samples start at byte 96.
  save("a.nc", "CDF\1" + numbers({3, 10, 2}) + named('y') + numbers({0}) + named('x') +
                   numbers({2, 0, 0, 11, 1}) + named('z') + numbers({2, 0, 1, 0, 0, 4, 8, 96}) +
                   numbers({5, 6, 3, 4, 1, 2}));
  CHECK(read({"a.nc"}) == kSix);
  checkRefused({cut("a.nc", 1)}, "119 bytes where at least 120");
}

TEST_CASE_FIXTURE(Gis, "a damaged mask is refused, and damaged notes get a warning") {
  save("holed.asc", esriGrid(2, 2, "1 -9999 3 4"));
  translate("holed.asc", "a.tif", "-a_nodata none -mask mask");
  if (std::filesystem::exists("a.tif.msk")) {  // Newer versions of GDAL keep the mask inside.
    save("a.tif.msk", load("a.tif.msk").substr(0, 100));
    checkRefused({"a.tif"}, "a.tif.msk");
  }
  save("b.tif.aux.xml", "<PAMDataset><PAMRasterBand");
  const Reading reading({save("b.tif", load(six("c.tif")))});
  CHECK(reading.values == kSix);
  CHECK(contains(reading.warnings, "b.tif.aux.xml is damaged"));
}

TEST_CASE_FIXTURE(Gis, "no changed bit of a deflated block changes a height") {
  std::mt19937 random(5);
  std::string samples;
  for (int count = 0; count < 64 * 64; ++count) samples += fmt::format("{} ", random() % 5);
  translate(save("a.asc", esriGrid(64, 64, samples)), "a.tif",
            "-ot Int16 -co COMPRESS=DEFLATE -co PREDICTOR=2");
  const Values whole = read({"a.tif"});
  const std::string sound = load("a.tif");
  int refused = 0;
  for (int trial = 0; trial < 60; ++trial) {
    std::string bytes = sound;
    char& byte = bytes[bytes.size() - 1 - random() % 1000];
    byte = static_cast<char>(byte ^ 1 << random() % 8);
    try {
      const Values values = read({save("b.tif", bytes)});
      CHECK(values == whole);
    } catch (const InputError&) {
      ++refused;
    }
  }
  CHECK(refused > 50);
}

TEST_CASE_FIXTURE(Gis, "a deflated strip may hold more rows than the image") {
  save("a.asc", esriGrid(3, 3, "1 2 3 4 5 6 0 0 0"));
  std::string bytes = load(translate("a.asc", "a.tif", "-co COMPRESS=DEFLATE"));
  const std::string rowCount("\1\1\3\0\1\0\0\0\3", 9);
  REQUIRE(contains(bytes, rowCount));
  bytes[bytes.find(rowCount) + 8] = 2;
  CHECK(read({save("a.tif", bytes)}) == kSix);
}
