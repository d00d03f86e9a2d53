#include "simplify/terrain.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "simplify/simplify.hpp"

namespace meshkiln::test {
namespace {

double latticeValue(int x, int y, unsigned seed) {
  std::uint64_t bits = (x * 0x9E3779B97F4A7C15 ^ y * 0xC2B2AE3D27D4EB4F) + seed;
  for (int round = 0; round < 2; ++round) bits = (bits ^ bits >> 31) * 0xD6E8FEB86659FD93;
  return static_cast<double>(bits >> 40) * 0x1p-24;
}

std::function<double(int, int)> randomRelief(std::mt19937& random) {
  const auto seed = static_cast<unsigned>(random());
  const int east = between(random, -3, 3), south = between(random, -3, 3), offset = between(random, 0, 40);
  switch (between(random, 0, 6)) {
    case 0:
      return [](int, int) { return 7.3; };
    case 1:
      return [=](int x, int y) { return east * x + south * y > offset ? 9 : 0; };
    case 2:
      return [=](int x, int y) { return latticeValue(x, y, seed) < 0.002 ? 50 : 0; };
    case 3:
      return [=](int x, int y) { return std::floor(hills(x, y, seed) / 3); };
    case 4:
      return [=](int x, int y) { return 10 * latticeValue(x, y, seed); };
    case 5:
      return [=](int x, int y) { return 8000 + 40 * (east * x + south * y) + hills(x, y, seed); };
    default:
      return [=](int x, int y) { return hills(x, y, seed); };
  }
}

std::function<bool(int, int)> randomVoids(std::mt19937& random) {
  const auto seed = static_cast<unsigned>(random());
  const double share = between(random, 1, 6) * between(random, 1, 6) / 100.0;
  switch (between(random, 0, 5)) {
    case 0:
      return [=](int x, int y) { return latticeValue(x, y, seed) < share; };
    case 1:
      return [=](int x, int y) { return hills(4 * x, 4 * y, seed) < 17; };
    case 2:
      return [=](int x, int y) { return latticeValue(x / 7, y / 5, seed) < share; };
    default:
      return [](int, int) { return false; };
  }
}

}  // namespace

int between(std::mt19937& random, int low, int high) {
  return low + static_cast<int>(random() % (high - low + 1));
}

double hills(int column, int row, unsigned seed) {
  double height = 0;
  for (int size = 64; size > 1; size /= 2) {
    const int x = column / size, y = row / size;
    const double east = 1.0 * (column % size) / size, south = 1.0 * (row % size) / size;
    const auto across = [&](int at) {
      return std::lerp(latticeValue(x, at, seed + size), latticeValue(x + 1, at, seed + size), east);
    };
    height += 0.32 * size * std::lerp(across(y), across(y + 1), south);
  }
  return height;
}

Terrain terrainOf(int columns, int rows, const std::function<double(int, int)>& height) {
  Terrain terrain{{{columns - 1}, {rows - 1}}, {{0, 0, columns, rows}, {}}};
  for (int y = 0; y < rows; ++y) {
    for (int x = 0; x < columns; ++x) terrain.heights.values.push_back(static_cast<float>(height(x, y)));
  }
  return terrain;
}

Terrain randomTerrain(std::mt19937& random) {
  const auto relief = randomRelief(random);
  const auto isVoid = randomVoids(random);
  const int columns = between(random, 2, 70), rows = between(random, 2, 70);
  Terrain terrain =
      terrainOf(columns, rows, [&](int x, int y) { return isVoid(x, y) ? kVoid : relief(x, y); });
  terrain.lattice.z.spacing = std::array{1.0, 1.0, 1.43, 0.2, 1000.0}[random() % 5];
  return terrain;
}

std::vector<Region> chunksOf(const Terrain& terrain, int side) {
  std::vector<Region> chunks;
  for (int row = 0; row < terrain.lattice.z.cells; row += side - 1) {
    for (int column = 0; column < terrain.lattice.x.cells; column += side - 1) {
      chunks.push_back(overlap({column, row, side, side}, terrain.lattice.whole()));
    }
  }
  return chunks;
}

HeightWindow windowOf(const Terrain& terrain, const Region& region, Pinches pinches) {
  HeightWindow window;
  window.moveTo(region.grown(apronFor(pinches)), terrain.lattice.whole());
  const Region known = overlap(window.region, terrain.lattice.whole());
  for (int row = known.row; row < known.row + known.rows; ++row) {
    std::copy_n(&terrain.heights.at(known.column, row), known.columns, &window.at(known.column, row));
  }
  return window;
}

Triangulation simplified(const Terrain& terrain, const Region& region, const Tolerance& tolerance,
                         Pinches pinches) {
  static SimplifyScratch scratch;
  return simplify(windowOf(terrain, region, pinches), terrain.lattice, region, tolerance, scratch, pinches);
}

Place placeOf(const Region& region, std::uint32_t sample, bool onFloor) {
  const auto index = static_cast<int>(sample);
  return {region.column + index % region.columns, region.row + index / region.columns, onFloor ? 1 : 0};
}

std::vector<Triangle> trianglesOf(const Triangulation& mesh, const Region& region) {
  std::vector<Triangle> triangles(mesh.triangles());
  for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
    triangles[i / 3][i % 3] = placeOf(region, mesh.samples.at(mesh.indices[i]));
  }
  return triangles;
}

std::int64_t doubledArea(const Place& a, const Place& b, const Place& c) {
  return std::int64_t{c[0] - a[0]} * (b[1] - a[1]) - std::int64_t{b[0] - a[0]} * (c[1] - a[1]);
}

std::vector<std::pair<Place, Place>> openEdges(const std::vector<Triangle>& triangles) {
  std::vector<std::pair<Place, Place>> edges, open;
  for (const Triangle& triangle : triangles) {
    for (int k = 0; k < 3; ++k) edges.emplace_back(triangle[k], triangle[(k + 1) % 3]);
  }
  std::sort(edges.begin(), edges.end());
  REQUIRE((std::adjacent_find(edges.begin(), edges.end()) == edges.end()));
  for (const auto& [from, to] : edges) {
    if (!std::binary_search(edges.begin(), edges.end(), std::pair(to, from))) open.emplace_back(from, to);
  }
  return open;
}

}  // namespace meshkiln::test
