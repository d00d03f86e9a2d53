#include <fmt/os.h>

#include <filesystem>

#include "bench/measure.hpp"
#include "image/image_reader.hpp"

namespace meshkiln::bench {
namespace {

/// 16-bit grey, made on first use.
std::string bigPng() {
  if (!std::filesystem::exists("big.png")) {
    meshkilnRun({"terrain", "--samples", "8192", "--set", R"(noise={"scale": 1024, "octaves": 10})", "--map",
                 "height=big.png"})();
  }
  return "big.png";
}

/// The same ground as agencies publish it: whole metres, 30 m apart, in deflated tiles.
std::string bigGeoTiff() {
  needProgram("gdal_translate");
  if (!std::filesystem::exists("big.tif")) {
    run({"sh", "-c",
         "gdal_translate -q -ot Int16 -scale 0 65535 0 8000 -a_srs EPSG:32632 -a_ullr 400000 5245760 645760 "
         "5000000 "
         "-co TILED=YES -co COMPRESS=DEFLATE -co PREDICTOR=2 \"$0\" big.tif",
         bigPng()});
  }
  return "big.tif";
}

/// Every point of a square grid, in no order.
std::string shuffledTable(std::uint64_t side) {
  std::string name = fmt::format("points{}.csv", side);
  if (std::filesystem::exists(name)) return name;
  auto file = fmt::output_file(name);
  file.print("x,y,z\n");
  constexpr std::uint64_t kPrime = 6'180'341;
  for (std::uint64_t turn = 0; turn < side * side; ++turn) {
    const std::uint64_t place = turn * kPrime % (side * side), column = place % side, row = place / side;
    file.print("{},{},{}.25\n", 500'000 + 2 * column, 4'000'000 + 2 * row, (column + row) / 8);
  }
  return name;
}

Words meshing(const std::string& file) {
  return {"terrain", "--heightmap", file, "-o", "out/"};
}

Figure overDecodingOrNoise(const std::string& file, const Action& onlyDecode) {
  const Action noise = meshkilnRun({"terrain", "--samples", "8192", "-o", "out/"});
  return timeRatio(meshkilnRun(meshing(file)), {onlyDecode, noise}, 5);
}

Figure pngTime() {
  const std::string file = bigPng();
  return overDecodingOrNoise(file, [&] { ImageReader(file).finish(); });
}

Figure geoTiffTime() {
  const std::string file = bigGeoTiff();
  return overDecodingOrNoise(file, [&] { run({"gdal_translate", "-q", "-of", "MEM", file, "nowhere"}); });
}

/// With few samples, so that the reading is all that counts.
Words readingTable(std::uint64_t side) {
  return meshing(shuffledTable(side)) + Words{"--samples", "65"};
}

Figure tableBytesPerPoint() {
  const double mebibytes = peakMebibytes(readingTable(3163)) - peakMebibytes(readingTable(10));
  return {mebibytes * (1 << 20) / 1e7, fmt::format("{:.0f} MiB more than for 100 points", mebibytes)};
}

Figure tableTimeGrowth() {
  return timeRatio(meshkilnRun(readingTable(3163)), meshkilnRun(readingTable(1000)), 1);
}

}  // namespace

std::vector<Target> heightmapTargets() {
  const std::string memory = "8192 x 8192, peak MiB";
  const std::string time = "8192 x 8192, time over the longer of decoding and noise";
  return {{"png-memory", memory, 96,
           [] {
             return Figure{peakMebibytes(meshing(bigPng())), ""};
           }},
          {"png-time", time, 2.2, pngTime},
          {"geotiff-memory", memory, 160,
           [] {
             return Figure{peakMebibytes(meshing(bigGeoTiff())), ""};
           }},
          {"geotiff-time", time, 2.2, geoTiffTime},
          {"table-memory", "10 million points in no order, bytes a point", 5, tableBytesPerPoint},
          {"table-time", "10 million points in no order, time over that of 1 million", 12, tableTimeGrowth}};
}

}  // namespace meshkiln::bench
