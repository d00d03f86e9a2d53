#include <random>

#include "raster/gis/rasters.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

constexpr int kSide = 121;  // That of the coarsest DTED tile.

struct Format {
  std::string name;
  std::string flags;        // For gdal_translate.
  std::string bytes{};      // For a format that GDAL does not write.
  std::string samplesIn{};  // The file that is cut, if not `name`.
  bool isText = false;      // A cut within its last number cannot be seen.
};

/// Heights from 1 to 250 that do not compress to nothing.
std::string roughBytes() {
  std::mt19937 random(7);
  std::string bytes;
  for (int count = 0; count < kSide * kSide; ++count) bytes += static_cast<char>(1 + random() % 250);
  return bytes;
}

std::string roughText() {
  std::string text;
  int count = 0;
  for (const char byte : roughBytes())
    text += fmt::format("{}{}", byte & 0xFF, ++count % kSide == 0 ? '\n' : ' ');
  return text;
}

std::string tgaFile(bool isRunLength) {
  std::string bytes{0, 0, isRunLength ? '\13' : '\3', 0, 0, 0, 0, 0, 0, 0, 0, 0, kSide, 0, kSide, 0, 8, 0x20};
  const std::string samples = roughBytes();
  for (std::size_t start = 0; start < samples.size(); start += kSide) {
    if (isRunLength)
      bytes += static_cast<char>(kSide - 1);  // A packet of that many plain samples, and one more.
    bytes += samples.substr(start, kSide);
  }
  return bytes;
}

std::string pdsFile() {
  std::string label = fmt::format(
      "PDS_VERSION_ID = PDS3\r\nRECORD_TYPE = FIXED_LENGTH\r\nRECORD_BYTES = {0}\r\n^IMAGE = 4\r\nOBJECT = "
      "IMAGE\r\n"
      "LINES = {0}\r\nLINE_SAMPLES = {0}\r\nSAMPLE_TYPE = UNSIGNED_INTEGER\r\nSAMPLE_BITS = 8\r\nEND_OBJECT "
      "= IMAGE\r\nEND\r\n",
      kSide);
  label.resize(std::size_t{3} * kSide, ' ');
  return label + roughBytes();
}

std::vector<Format> everyFormat() {
  const std::string degrees =
      "-a_srs EPSG:4326 -a_ullr 7.99583333333 48.00416666667 9.00416666667 46.99583333333";
  const std::string grassHeader =
      fmt::format("north: {0}0\nsouth: 0\neast: {0}0\nwest: 0\nrows: {0}\ncols: {0}\n", kSide);
  return {{"strips.tif", ""},
          {"one-strip.tif", "-co BLOCKYSIZE=121"},
          {"lzw.tif", "-co TILED=YES -co BLOCKXSIZE=32 -co BLOCKYSIZE=32 -co COMPRESS=LZW"},
          {"deflate.tif", "-co COMPRESS=DEFLATE"},
          {.name = "a.asc", .flags = "", .isText = true},
          {.name = "grass.txt", .flags = "", .bytes = grassHeader + roughText(), .isText = true},
          {.name = "text.grd", .flags = "-of GSAG", .isText = true},
          {"six.grd", "-of GSBG"},
          {"seven.grd", "-of GS7BG"},
          {"N47E008.hgt",
           "-outsize 1201 1201 -a_srs EPSG:4326 -a_ullr 7.99958333333 48.00041666667 9.00041666667 "
           "46.99958333333"},
          {"a.dt0", degrees},
          {"a.dem", "-of USGSDEM " + degrees},
          {"classic.nc", "-of netCDF"},
          {"offsets.nc", "-of netCDF -co FORMAT=NC2"},
          {"hdf.nc", "-of netCDF -co FORMAT=NC4"},
          {"a.h5", "-of netCDF -co FORMAT=NC4"},
          {"a.hdf", "-of HDF4Image"},
          {"a.bil", "-of EHdr"},
          {"envi.dat", "-of ENVI"},
          {"a.img", "-of HFA"},
          {"packed.img", "-of HFA -co COMPRESSED=YES"},
          {"a.gpkg", ""},
          {"float.gpkg", "-ot Float32"},
          {"a.bt", "-of BT"},
          {"a.ter", "-of Terragen -ot Float32 -co MINUSERPIXELVALUE=0 -co MAXUSERPIXELVALUE=255"},
          {"plain.tga", "", tgaFile(false)},
          {"runs.tga", "", tgaFile(true)},
          {"a.bmp", "-ot Byte"},
          {"a.webp", "-ot Byte -b 1 -b 1 -b 1 -co LOSSLESS=YES"},
          {"a.jp2", "-of JP2OpenJPEG -co REVERSIBLE=YES -co QUALITY=100"},
          {"two.cub", "-of ISIS2"},
          {"three.cub", "-of ISIS3"},
          {"tiled.cub", "-of ISIS3 -co TILED=YES"},
          {"pds.img", "", pdsFile()},
          {"four.xml", "-of PDS4", "", "four.img"},
          {"a.sdat", ""},
          // These three reach GDAL only as members of a mosaic or an archive.
          {"a.png", "-ot Byte"},
          {"a.jpg", "-ot Byte"},
          {"a.pgm", "-ot Byte"}};
}

}  // namespace

TEST_CASE_FIXTURE(Gis, "a file of any format that is cut short is refused, or has lost nothing") {
  save("rough.asc", esriGrid(kSide, kSide, roughText()));
  for (const Format& format : everyFormat()) {
    CAPTURE(format.name);
    if (format.flags.starts_with("-of ") &&
        !canWrite(CPLStringList(CSLTokenizeString(format.flags.c_str()))[1]))
      continue;
    const std::string folder = format.name + ".d/";
    const std::string path = save(folder + format.name, format.bytes);
    if (format.bytes.empty()) {
      std::filesystem::remove(path);
      // GDAL has no writer for HDF5, but reads a netCDF-4 file of that name as one.
      const std::string written = path.ends_with(".h5") ? path + ".nc" : path;
      translate("rough.asc", written, "-ot Int16 -a_nodata none -a_srs EPSG:32632 " + format.flags);
      std::filesystem::rename(written, path);
    }
    const std::string samplesPath = format.samplesIn.empty() ? path : folder + format.samplesIn;
    const std::string sound = load(samplesPath);
    const int side = Reading({path}).map.columns();
    const std::string inMosaic = save(folder + "mosaic.vrt", mosaic(side, side, {path}));
    for (const HeightmapOptions& options : {HeightmapOptions{path}, HeightmapOptions{inMosaic},
                                            HeightmapOptions{.path = path, .crop = Region{0, 60, 2, 2}}}) {
      CAPTURE(options.path.string());
      CAPTURE(options.crop.has_value());
      save(samplesPath, sound);
      const Reading whole(options);
      if (!options.crop) CHECK(std::ranges::max(whole.values) > 100 * std::ranges::min(whole.values));
      const std::size_t size = sound.size();
      for (const std::size_t length : {std::size_t{18}, std::size_t{100}, size / 4, size / 2, size * 3 / 4,
                                       size - 1000, size - 100, size - 20, size - (format.isText ? 12 : 1)}) {
        CAPTURE(size);
        CAPTURE(length);
        save(samplesPath, sound.substr(0, length));
        try {
          const Reading rest(options);
          CHECK(length > size / 2);
          CHECK(rest.values == whole.values);
          CHECK(rest.map.spacing().x == whole.map.spacing().x);
        } catch (const InputError& error) {
          CHECK(std::string_view(error.what()).starts_with(options.path.string() + ": "));
        }
      }
    }
  }
}

TEST_CASE_FIXTURE(Gis, "the refusal of a file that is cut short says so, even if the crop is whole") {
  const Region corner{0, 0, 2, 2};
  for (const char* flags : {"", "-co TILED=YES -co COMPRESS=LZW", "-of ENVI", "-of EHdr", "-of GSBG"}) {
    checkRefused(
        {.path = cut(six("a.dat", fmt::format("-of GTiff -outsize 600 600 {}", flags)), 40), .crop = corner},
        "truncated");
    for (const auto& [name, bytes] : contents()) std::filesystem::remove(name);
  }
  checkRefused({cut(six("envi.dat", "-of ENVI"), 1)}, "envi.dat ends before its samples do");
  if (canWrite("netCDF")) checkRefused({cut(six("a.nc", "-outsize 600 600"), 20000)}, "truncated");
  checkRefused({.path = save("a.asc", esriGrid(2, 3, "1 2\n3 4\n5")), .crop = corner}, "5 samples");
  checkRefused({save("a.asc", esriGrid(200'000, 200'000, "1 2 3"))}, "200000 x 200000");
  checkRefused({save("a.xyz", "0 9 1.5\n5 9 2\n0 4 3\n5 4")}, "line 4");
  checkRefused({cut(six("a.img", "-outsize 121 121 -a_srs EPSG:32632"), 1000)}, "truncated");
  // An edit in place moves a TIFF's tags to its end.
  const auto edit = [](auto, auto band) { GDALSetRasterNoDataValue(band, -1234.5); };
  checkRefused({cut(changed(six("a.tif"), edit), 30)}, "truncated");
}

TEST_CASE_FIXTURE(Gis, "another format is refused with the line that converts it, wherever it is") {
  const std::string path = std::filesystem::absolute(
      save("a.gxf", "#POINTS\n2\n#ROWS\n2\n#GRID\n1 2\n3 4\n" + std::string(500, '\n')));
  checkRefused({"a.gxf"}, fmt::format("gdal_translate '{}' heights.tif", path));
  checkRefused({save("a.vrt", mosaic(2, 2, {path}))}, fmt::format("gdal_translate '{}' heights.tif", path));
  savePacked("/vsizip/a.zip/a.gxf", load(path));
  checkRefused({"a.zip"}, "a.zip/a.gxf' heights.tif");
  savePacked("/vsizip/b.zip/a.gxf", load(path));
  savePacked("/vsizip/b.zip/thumb.png", load(six("thumb.png", "-ot Byte -a_nodata none")));
  checkRefused({"b.zip"}, "b.zip/a.gxf' heights.tif");
  save("grid/hdr.adf", "GRID1.2");
  checkRefused({"grid"}, "gdal_translate grid heights.tif");
  checkRefused({save("a.tif", "just some words")}, "not a kind of heightmap");
}

TEST_CASE_FIXTURE(Gis, "a netCDF file with records must hold the last one") {
  if (!canWrite("netCDF")) return;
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

TEST_CASE_FIXTURE(Gis, "a damaged side file is refused") {
  save("holed.asc", esriGrid(2, 2, "1 -9999 3 4"));
  translate("holed.asc", "a.tif", "-a_nodata none -mask mask");
  if (std::filesystem::exists("a.tif.msk")) {  // Newer versions of GDAL keep the mask inside.
    save("a.tif.msk", load("a.tif.msk").substr(0, 100));
    checkRefused({"a.tif"}, "a.tif.msk");
  }
  save("b.tif.aux.xml", "<PAMDataset><PAMRasterBand");
  checkRefused({save("b.tif", load(six("c.tif")))}, "b.tif.aux.xml is damaged");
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
