#include "simplify/simplify.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numbers>

#include "simplify/terrain.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

/// Tries every sample in every triangle's box. Infinite if one is a void, or a triangle is not
/// counter-clockwise.
double trueError(const Terrain& terrain, const std::vector<Triangle>& triangles) {
  const auto height = [&](const Place& p) { return double{terrain.heights.at(p[0], p[1])}; };
  double largest = 0;
  for (const auto& [a, b, c] : triangles) {
    if (doubledArea(a, b, c) <= 0) return INFINITY;
    for (int y = std::min({a[1], b[1], c[1]}); y <= std::max({a[1], b[1], c[1]}); ++y) {
      for (int x = std::min({a[0], b[0], c[0]}); x <= std::max({a[0], b[0], c[0]}); ++x) {
        const Place p{x, y, 0};
        const auto ofA = static_cast<double>(doubledArea(p, b, c)),
                   ofB = static_cast<double>(doubledArea(a, p, c)),
                   ofC = static_cast<double>(doubledArea(a, b, p));
        if (ofA < 0 || ofB < 0 || ofC < 0) continue;
        const double surface = (ofA * height(a) + ofB * height(b) + ofC * height(c)) / (ofA + ofB + ofC);
        if (std::isnan(height(p) - surface)) return INFINITY;
        largest = std::max(largest, std::abs(height(p) - surface));
      }
    }
  }
  return largest;
}

/// The full-resolution triangles that touch no void.
std::vector<Triangle> gridOf(const Terrain& terrain) {
  const auto isVoid = [&](const Place& p) { return std::isnan(terrain.heights.at(p[0], p[1])); };
  std::vector<Triangle> triangles;
  for (int y = 0; y < terrain.lattice.z.cells; ++y) {
    for (int x = 0; x < terrain.lattice.x.cells; ++x) {
      const Place a{x, y, 0}, b{x + 1, y, 0}, c{x, y + 1, 0}, d{x + 1, y + 1, 0};
      for (const Triangle& triangle : {Triangle{a, c, d}, Triangle{d, b, a}}) {
        if (std::ranges::none_of(triangle, isVoid)) triangles.push_back(triangle);
      }
    }
  }
  return triangles;
}

/// The open edges that are not along the terrain's outline: rims, cracks and T-junctions.
auto innerOpenEdges(const Terrain& terrain, const std::vector<Triangle>& triangles) {
  auto edges = openEdges(triangles);
  std::erase_if(edges, [&](const auto& edge) {
    const auto along = [&](int axis, int at) { return edge.first[axis] == at && edge.second[axis] == at; };
    return along(0, 0) || along(1, 0) || along(0, terrain.lattice.x.cells) ||
           along(1, terrain.lattice.z.cells);
  });
  return edges;
}

std::int64_t doubledAreaOf(const std::vector<Triangle>& triangles) {
  std::int64_t sum = 0;
  for (const auto& [a, b, c] : triangles) sum += doubledArea(a, b, c);
  return sum;
}

void checkCoversTheGrid(const Terrain& terrain, const std::vector<Triangle>& triangles) {
  const std::vector<Triangle> grid = gridOf(terrain);
  CHECK(doubledAreaOf(triangles) == doubledAreaOf(grid));
  CHECK((innerOpenEdges(terrain, triangles) == innerOpenEdges(terrain, grid)));
}

std::vector<Triangle> checkedChunk(const Terrain& terrain, const Region& region, const Tolerance& tolerance) {
  const Triangulation mesh = simplified(terrain, region, tolerance);
  std::vector<Triangle> triangles = trianglesOf(mesh, region);
  const double error = trueError(terrain, triangles);
  CHECK(mesh.error <= tolerance.maxError);
  CHECK(std::abs(mesh.error - error) < 1e-9);
  return triangles;
}

std::vector<Triangle> checkedTerrain(const Terrain& terrain, int side, const Tolerance& tolerance) {
  std::vector<Triangle> all;
  for (const Region& region : chunksOf(terrain, side)) {
    std::ranges::copy(checkedChunk(terrain, region, tolerance), std::back_inserter(all));
  }
  return all;
}

double sliverShare(const Terrain& terrain, const std::vector<Triangle>& triangles) {
  const auto heading = [&](const Place& from, const Place& to) {
    return std::atan2((to[0] - from[0]) * terrain.lattice.x.spacing,
                      (to[1] - from[1]) * terrain.lattice.z.spacing);
  };
  const auto isSharp = [&](const Place& at, const Place& one, const Place& other) {
    return std::cos(heading(at, one) - heading(at, other)) > std::cos(5 * std::numbers::pi / 180);
  };
  const auto slivers = std::ranges::count_if(triangles, [&](const Triangle& t) {
    return isSharp(t[0], t[1], t[2]) || isSharp(t[1], t[2], t[0]) || isSharp(t[2], t[0], t[1]);
  });
  return static_cast<double>(slivers) / static_cast<double>(triangles.size());
}

Terrain hillsOf(int columns, int rows) {
  return terrainOf(columns, rows, [](int x, int y) { return hills(x, y, 1); });
}

}  // namespace

TEST_CASE("any mix of levels keeps each bound, covers the surface, and has no open edge but the rims") {
  for (unsigned seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Terrain terrain = randomTerrain(random);
    const double error = std::array{0.0, 0.05, 0.5, 1.0, 4.0, kEveryBorderSample}[random() % 6];
    Tolerance levelZero{error, error};
    if (error > 0 && seed % 3 == 0) levelZero.finer = {0.4, error / 4, error / 4};
    std::vector<Triangle> all;
    for (const Region& region : chunksOf(terrain, between(random, 2, 70))) {
      const int level = between(random, 0, 2);
      const Tolerance tolerance =
          level == 0 ? levelZero : coarserLevel(levelZero, std::max(error, 0.2) * level * level);
      std::ranges::copy(
          tolerance.maxError < 0
              ? trianglesOf(fullResolution(windowOf(terrain, region), terrain.lattice, region), region)
              : checkedChunk(terrain, region, tolerance),
          std::back_inserter(all));
    }
    checkCoversTheGrid(terrain, all);
  }
}

TEST_CASE("full resolution is the grid without the triangles that touch a void") {
  std::mt19937 random(1);
  for (int round = 0; round < 20; ++round) {
    const Terrain terrain = randomTerrain(random);
    const Region region = terrain.lattice.whole();
    CHECK((trianglesOf(fullResolution(windowOf(terrain, region), terrain.lattice, region), region) ==
           gridOf(terrain)));
  }
}

TEST_CASE("level ground and a plane are two triangles a chunk, whatever its shape") {
  for (const double slope : {0.0, 0.25}) {
    const Terrain terrain = terrainOf(241, 250, [&](int x, int y) { return 1234.5 + slope * (x - 3 * y); });
    CHECK(checkedTerrain(terrain, 239, {0, 0}).size() == 8);
    CHECK(checkedTerrain(terrain, 239, {0.01, 0.01}).size() == 8);
  }
}

TEST_CASE("a single spike is kept, at the cost of a few triangles") {
  const Terrain terrain = terrainOf(300, 300, [](int x, int y) { return x == 101 && y == 180 ? 1.001 : 0; });
  CHECK(checkedTerrain(terrain, 300, {1.002, 1.002}).size() == 2);
  CHECK(checkedTerrain(terrain, 300, {1, 1}).size() > 2);
  CHECK(checkedTerrain(terrain, 300, {0, 0}).size() < 60);
}

TEST_CASE("a chunk of voids has no vertex") {
  const Terrain terrain = terrainOf(9, 9, [](int x, int) { return x == 4 ? 1 : kVoid; });
  CHECK(simplified(terrain, terrain.lattice.whole(), {1, 1}).samples.empty());
}

TEST_CASE("the bound holds at both ends of a float's range") {
  for (const double scale : {1e-30, 1.5e37}) {
    const Terrain terrain =
        terrainOf(60, 60, [&](int x, int y) { return scale * (hills(9 * x, 9 * y, 1) - 20); });
    const Region region = terrain.lattice.whole();
    const double error = trueError(terrain, trianglesOf(simplified(terrain, region, {scale, scale}), region));
    CHECK(error / scale <= 1);
    CHECK(error / scale > 0.9);
  }
}

TEST_CASE("slivers are rare on hills, on oblong cells, around holes and beside full borders") {
  Terrain terrain = hillsOf(300, 300);
  CHECK(sliverShare(terrain, checkedTerrain(terrain, 120, {1, 1})) <= 0.005);
  CHECK(sliverShare(terrain, checkedTerrain(terrain, 120, {20, kEveryBorderSample})) <= 0.005);
  terrain.lattice.z.spacing = 2.5;
  CHECK(sliverShare(terrain, checkedTerrain(terrain, 120, {1, 1})) <= 0.005);
  terrain = terrainOf(300, 300, [](int x, int y) { return std::hypot(x - 150, y - 150) < 100 ? kVoid : 0; });
  CHECK(sliverShare(terrain, checkedTerrain(terrain, 120, {1, 1})) <= 0.005);
}

TEST_CASE("the longest strips stay exact") {
  constexpr int kLongest = 262145;
  // Rough on one side only, so that long fans reach from there to the far corners.
  const auto height = [](int along, int across) {
    return across == 0 && along % 4096 < 64 ? hills(9 * along, 0, 1) : 0;
  };
  for (const Terrain& terrain :
       {terrainOf(kLongest, 3, height), terrainOf(3, kLongest, [&](int x, int y) { return height(y, x); })}) {
    const Region region = terrain.lattice.whole();
    const Triangulation mesh = simplified(terrain, region, {0, 0});
    const std::vector<Triangle> triangles = trianglesOf(mesh, region);
    CHECK(mesh.error == 0);
    CHECK(doubledAreaOf(triangles) == 4 * (kLongest - 1));
    CHECK(innerOpenEdges(terrain, triangles).empty());
    CHECK(
        std::ranges::all_of(triangles, [](const Triangle& t) { return doubledArea(t[0], t[1], t[2]) > 0; }));
  }
}

TEST_CASE("a result does not depend on what the scratch held") {
  const Terrain terrain = hillsOf(90, 80);
  const Region region{10, 5, 60, 70};
  SimplifyScratch fresh;
  const Triangulation first = simplify(windowOf(terrain, region), terrain.lattice, region, {0.3, 0.3}, fresh);
  simplified(terrain, terrain.lattice.whole(), {0, 0});
  const Triangulation second = simplified(terrain, region, {0.3, 0.3});
  CHECK(first.samples == second.samples);
  CHECK(first.indices == second.indices);
}
