#include <fmt/format.h>

#include <cmath>
#include <cstring>
#include <fstream>
#include <numbers>

#include "base/bytes.hpp"
#include "base/read_file.hpp"
#include "bench/measure.hpp"
#include "format/read_meshes.hpp"
#include "image/image_reader.hpp"
#include "image/png_writer.hpp"
#include "support/geometry.hpp"

namespace meshkiln::bench {
namespace {

namespace fs = std::filesystem;

/// An error in metres, and the most triangles for each of delatin's.
constexpr std::array<std::pair<int, double>, 4> kShares{{{1, 0.74}, {5, 0.64}, {10, 0.61}, {30, 0.61}}};

void writeFile(const std::string& path, std::string_view bytes) {
  if (!(std::ofstream(path, std::ios::binary) << bytes << std::flush))
    throw std::runtime_error("cannot write " + path);
}

/// Ground that is rough down to single samples and spans exactly 0..1, as fractal.r32 and fractal.png.
void makeFractal(int side) {
  meshkilnRun({"terrain", "--samples", std::to_string(side), "--set",
               R"(noise={"scale": 512, "octaves": 10, "persistence": 0.526})", "--map",
               "height=fractal.r32"})();
  std::vector<float> heights(static_cast<std::size_t>(side) * side);
  const std::string bytes = readFile("fractal.r32");
  std::memcpy(heights.data(), bytes.data(), std::min(bytes.size(), bytesOf(heights).size()));
  const float low = *std::min_element(heights.begin(), heights.end());
  const float high = *std::max_element(heights.begin(), heights.end());
  Image image({side, side, 1, 16});
  for (std::size_t i = 0; i < heights.size(); ++i) {
    heights[i] = (heights[i] - low) / (high - low);
    const auto code = static_cast<std::uint16_t>(std::lround(heights[i] * 65535));
    std::memcpy(&image.bytes[2 * i], &code, sizeof code);
  }
  writeFile("fractal.r32", bytesOf(heights));
  writeFile("fractal.png", encodePng(image));
}

Words delatin(const std::string& file, int width, double error) {
  needPackage("delatin");
  return nodeScript("delatin.cjs") + Words{file, std::to_string(width), fmt::format("{}", error), "count"};
}

/// Ours reads the file that the peer reads.
Figure overPeerOnFractal(const Size& size, const std::string& file, const Words& peer) {
  makeFractal(size.side);
  const Words ours{"terrain", "--heightmap", file, "--height", "1000", "--max-error", "3", "-o", "out/a.glb"};
  return size.times > 1 ? overSlowPeer(ours, peer)
                        : timeRatio(
                              meshkilnRun(ours), [&] { run(peer); }, 3);
}

Figure overHmm(const Size& size) {
  needProgram("hmm");
  return overPeerOnFractal(size, "fractal.png",
                           {"hmm", "fractal.png", "out/a.stl", "-z", "1000", "-e", "0.003", "-q"});
}

std::vector<test::Triangle> trianglesOfTile(const fs::path& tile, int error, const std::string& chunk) {
  if (tile.empty()) throw NotMeasured{"set MESHKILN_BENCH_TILE to a Terrain-RGB PNG"};
  meshkilnRun({"terrain", "--heightmap", tile, "--set", "heightmap.encoding=terrain-rgb", "--spacing", "30",
               "--max-error", std::to_string(error), "--chunk", chunk, "-o", "tile.glb"})();
  std::vector<Mesh> meshes;
  readMeshes("tile.glb", {[&](const Mesh& mesh) { meshes.push_back(mesh); },
                          [](const std::string& problem) { throw std::runtime_error(problem); }});
  return test::trianglesOf(meshes);
}

std::vector<float> metersIn(const Image& terrainRgb) {
  std::vector<float> heights;
  for (int y = 0; y < terrainRgb.height; ++y) {
    for (int x = 0; x < terrainRgb.width; ++x) {
      const unsigned code =
          terrainRgb.sample(x, y, 0) << 16 | terrainRgb.sample(x, y, 1) << 8 | terrainRgb.sample(x, y, 2);
      heights.push_back(static_cast<float>(code / 10.0 - 10000));
    }
  }
  return heights;
}

Figure trianglesOverDelatin(const fs::path& tile, int error, const std::string& chunk) {
  const std::size_t ours = trianglesOfTile(tile, error, chunk).size();
  const Image image = decodeImage(readFile(tile), tile);
  writeFile("tile.r32", bytesOf(metersIn(image)));
  run(delatin("tile.r32", image.width, error));
  const std::size_t theirs = std::stoul(readFile("count"));
  return {static_cast<double>(ours) / static_cast<double>(theirs), fmt::format("{} and {}", ours, theirs)};
}

/// Has an angle under 5 degrees, seen from above.
bool isSliver(const test::Triangle& triangle) {
  for (std::size_t k = 0; k < 3; ++k) {
    const auto towards = [&](std::size_t step) {
      return glm::normalize((triangle[(k + step) % 3] - triangle[k]) * glm::dvec3(1, 0, 1));
    };
    if (glm::dot(towards(1), towards(2)) > std::cos(5 * std::numbers::pi / 180)) return true;
  }
  return false;
}

Figure worstSliverPercentage(const fs::path& tile) {
  Figure worst;
  for (const auto& [error, share] : kShares) {
    for (const char* chunk : {"auto", "none"}) {
      const std::vector<test::Triangle> triangles = trianglesOfTile(tile, error, chunk);
      const auto slivers = static_cast<double>(std::count_if(triangles.begin(), triangles.end(), isSliver));
      const double percentage = 100 * slivers / static_cast<double>(triangles.size());
      if (percentage > worst.value) worst = {percentage, fmt::format("at {} m, chunk {}", error, chunk)};
    }
  }
  return worst;
}

Figure growthBeyondTheGrid() {
  const auto growth = [](Words words) {
    words.insert(words.end(), {"-o", "out/a.glb", "--samples", "2049"});
    const double usual = peakMebibytes(words);
    words.back() = "6480";
    return peakMebibytes(words) - usual;
  };
  const double adaptive = growth({"terrain", "--max-error", "0.09"}), grid = growth({"terrain"});
  return {adaptive - grid, fmt::format("{:.1f} MiB and {:.1f} MiB", adaptive, grid)};
}

}  // namespace

std::vector<Target> mesherTargets(const Size& size) {
  const std::string meaning = size.meaning("0.3% error, time over that mesher's");
  return {{"delatin", meaning, 0.1,
           [=] { return overPeerOnFractal(size, "fractal.r32", delatin("fractal.r32", size.side, 0.003)); }},
          {"hmm", meaning, 0.2, [=] { return overHmm(size); }}};
}

std::vector<Target> adaptiveTargets() {
  // The aim is 0, but the four peaks each move a little from run to run.
  constexpr double kPeakJitter = 2;
  const char* const named = std::getenv("MESHKILN_BENCH_TILE");
  const fs::path tile = named == nullptr || *named == '\0' ? fs::path() : fs::absolute(named);
  std::vector<Target> targets{
      twoThreadsOverOne("adaptive-threads",
                        {"terrain", "--samples", "2049", "--max-error", "0.09", "-o", "out/a.glb"}),
      {"adaptive-growth", "6480 x 6480, MiB more, beyond what the grid adds", kPeakJitter,
       growthBeyondTheGrid},
      {"slivers", "the tile, worst % of triangles with an angle under 5 deg", 0.5,
       [=] { return worstSliverPercentage(tile); }}};
  for (const auto& [meters, share] : kShares) {
    for (const std::string chunk : {"auto", "none"}) {
      targets.push_back({fmt::format("triangles-{}m-{}", meters, chunk),
                         fmt::format("the tile at {} m, chunk {}, triangles over delatin's", meters, chunk),
                         share, [=, error = meters] { return trianglesOverDelatin(tile, error, chunk); }});
    }
  }
  return targets;
}

}  // namespace meshkiln::bench
