#include "simplify/solid.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <map>

#include "simplify/terrain.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

struct Solid {
  std::vector<Triangle> top, walls, floor;
};

void append(const std::vector<SolidCorner>& corners, const Region& region, std::vector<Triangle>& triangles) {
  const auto place = [&](std::size_t i) {
    return placeOf(region, corners.at(i).sample, corners.at(i).onFloor);
  };
  for (std::size_t i = 0; i < corners.size(); i += 3)
    triangles.push_back({place(i), place(i + 1), place(i + 2)});
}

/// A negative `maxError` gives full resolution.
void addChunk(const Terrain& terrain, const Region& region, const Tolerance& tolerance, Enclosure enclosure,
              Solid& solid) {
  const HeightWindow window = windowOf(terrain, region, Pinches::Open);
  const Triangulation top = tolerance.maxError < 0
                                ? fullResolution(window, terrain.lattice, region, Pinches::Open)
                                : simplified(terrain, region, tolerance, Pinches::Open);
  const Underside underside = undersideOf(top, window, terrain.lattice, region, enclosure);
  std::ranges::copy(trianglesOf(top, region), std::back_inserter(solid.top));
  append(underside.walls, region, solid.walls);
  append(underside.floor, region, solid.floor);
}

Solid solidOf(const Terrain& terrain, int side, double error) {
  Solid solid;
  for (const Region& region : chunksOf(terrain, side))
    addChunk(terrain, region, {error, error}, Enclosure::Terrain, solid);
  return solid;
}

/// Whether the triangles around each vertex of a closed mesh make one ring.
bool hasManifoldVertices(const std::vector<Triangle>& triangles) {
  std::map<Place, std::map<Place, Place>> rings;
  for (const Triangle& t : triangles) {
    for (int k = 0; k < 3; ++k) rings[t[k]][t[(k + 1) % 3]] = t[(k + 2) % 3];
  }
  return std::ranges::all_of(rings, [](const auto& entry) {
    const auto& ring = entry.second;
    std::size_t length = 1;
    for (Place at = ring.begin()->second; at != ring.begin()->first; at = ring.at(at)) ++length;
    return length == ring.size();
  });
}

void checkSolid(const Solid& solid) {
  std::vector<Triangle> all = solid.top;
  all.insert(all.end(), solid.walls.begin(), solid.walls.end());
  all.insert(all.end(), solid.floor.begin(), solid.floor.end());
  REQUIRE(openEdges(all).empty());
  CHECK(hasManifoldVertices(all));
  const auto area = [](const Triangle& t) { return doubledArea(t[0], t[1], t[2]); };
  const auto depth = [](const Triangle& t) { return t[0][2] + t[1][2] + t[2][2]; };
  CHECK(std::ranges::all_of(solid.top, [&](const Triangle& t) { return area(t) > 0; }));
  CHECK(
      std::ranges::all_of(solid.walls, [&](const Triangle& t) { return area(t) == 0 && depth(t) % 3 != 0; }));
  CHECK(std::ranges::all_of(solid.floor, [&](const Triangle& t) { return area(t) < 0 && depth(t) == 3; }));
}

}  // namespace

TEST_CASE("chunks close into manifold solids, together or each alone, at any mix of levels") {
  for (unsigned seed = 0; seed < 200; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const Terrain terrain = randomTerrain(random);
    const double error = std::array{0.3, 2.0, kEveryBorderSample}[random() % 3];
    Solid joined;
    for (const Region& region : chunksOf(terrain, between(random, 2, 50))) {
      const Tolerance tolerance{random() % 2 == 0 ? error : 5, error};
      addChunk(terrain, region, tolerance, Enclosure::Terrain, joined);
      Solid alone;
      addChunk(terrain, region, tolerance, Enclosure::Chunk, alone);
      checkSolid(alone);
    }
    checkSolid(joined);
  }
}

TEST_CASE("every pattern of voids in 4 x 4 samples closes across chunks of one cell") {
  // The north-east and south-west corners touch one triangle each, and are left out to save time.
  for (unsigned voids = 0; voids < 1U << 16; ++voids) {
    if ((voids & (1U << 3 | 1U << 12)) != 0) continue;
    CAPTURE(voids);
    checkSolid(solidOf(
        terrainOf(4, 4, [&](int x, int y) { return (voids >> (4 * y + x) & 1) != 0 ? kVoid : 1; }), 2, -1));
  }
}

TEST_CASE("one triangle gives way where two patches touch, and none elsewhere") {
  const auto withVoids = [](int first, int second) {
    return terrainOf(9, 9, [=](int x, int y) { return y == 4 && (x == first || x == second) ? kVoid : 1; });
  };
  CHECK(solidOf(withVoids(3, 5), 5, -1).top.size() == 128 - 12 - 1);
  CHECK(solidOf(withVoids(2, 5), 5, -1).top.size() == 128 - 12);
}

TEST_CASE("a level block is twelve triangles, and an inner chunk's floor is two") {
  const Terrain terrain = terrainOf(61, 61, [](int, int) { return 3; });
  const Solid block = solidOf(terrain, 61, 0);
  CHECK(block.top.size() + block.walls.size() + block.floor.size() == 12);
  Solid inner;
  addChunk(terrain, {20, 20, 21, 21}, {-1, -1}, Enclosure::Terrain, inner);
  CHECK(inner.floor.size() == 2);
  CHECK(inner.walls.empty());
}
