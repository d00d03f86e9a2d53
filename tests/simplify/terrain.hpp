#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <random>
#include <utility>
#include <vector>

#include "simplify/tolerance.hpp"
#include "simplify/triangulation.hpp"

namespace meshkiln::test {

struct Terrain {
  Lattice lattice;
  HeightWindow heights;  // Of the whole lattice.
};

Terrain terrainOf(int columns, int rows, const std::function<double(int, int)>& height);
/// Hills of every size, about 40 high, and the same for a seed everywhere.
double hills(int column, int row, unsigned seed);
/// Level ground, a step, spikes, terraces, random heights or hills; half of them with voids.
Terrain randomTerrain(std::mt19937& random);

/// A whole number from `low` to `high`.
int between(std::mt19937& random, int low, int high);

std::vector<Region> chunksOf(const Terrain& terrain, int side);
/// No more of the heights than a chunk is promised.
HeightWindow windowOf(const Terrain& terrain, const Region& region, Pinches pinches = Pinches::Keep);
Triangulation simplified(const Terrain& terrain, const Region& region, const Tolerance& tolerance,
                         Pinches pinches = Pinches::Keep);

/// A column and row of the whole terrain, and 1 for a point on the floor.
using Place = std::array<int, 3>;
using Triangle = std::array<Place, 3>;

Place placeOf(const Region& region, std::uint32_t sample, bool onFloor = false);
std::vector<Triangle> trianglesOf(const Triangulation& mesh, const Region& region);
/// Seen from above, in cells; positive when counter-clockwise.
std::int64_t doubledArea(const Place& a, const Place& b, const Place& c);

/// The edges that have no twin running the other way. Fails the test if an edge occurs twice.
std::vector<std::pair<Place, Place>> openEdges(const std::vector<Triangle>& triangles);

}  // namespace meshkiln::test
