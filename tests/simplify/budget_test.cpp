#include "simplify/budget.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "simplify/solid.hpp"
#include "simplify/terrain.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

struct Job {
  Terrain terrain;
  int side;
  bool solid = false;
  int passes = 0;

  Totals count(const Tolerance& tolerance) {
    const Pinches pinches = solid ? Pinches::Open : Pinches::Keep;
    Totals totals;
    for (const Region& region : chunksOf(terrain, side)) {
      const Triangulation top = simplified(terrain, region, tolerance, pinches);
      totals = {totals.triangles + top.triangles(), std::max(totals.error, top.error)};
      if (!solid) continue;
      const HeightWindow window = windowOf(terrain, region, pinches);
      totals.triangles += undersideOf(top, window, terrain.lattice, region, Enclosure::Terrain).triangles();
    }
    ++passes;
    return totals;
  }

  BudgetFit fit(std::uint64_t budget) {
    passes = 0;
    return fitBudget(budget, terrain.lattice, [&](const Tolerance& tolerance) { return count(tolerance); });
  }
};

void checkUsed(Job& job, std::uint64_t budget) {
  CAPTURE(budget);
  const BudgetFit fit = job.fit(budget);
  REQUIRE(fit.met);
  CHECK(fit.totals.triangles <= budget);
  CHECK((10 * fit.totals.triangles >= 9 * budget || fit.totals.error == 0));
  CHECK(job.count(fit.tolerance).triangles == fit.totals.triangles);
}

}  // namespace

TEST_CASE("a budget is used on any terrain, and one that is too small names the least") {
  for (unsigned seed = 0; seed < 150; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Job job{randomTerrain(random), between(random, 8, 80), seed % 3 == 0};
    const std::uint64_t least = job.fit(0).totals.triangles;
    if (least == 0) continue;
    CHECK_FALSE(job.fit(least - 1).met);
    checkUsed(job, least);
    checkUsed(job, least + between(random, 20, 100));
    checkUsed(job, least + between(random, 100, 5000));
  }
}

TEST_CASE("hills need few passes") {
  Job job{terrainOf(200, 200, [](int x, int y) { return hills(x, y, 1); }), 100};
  for (const std::uint64_t budget : {500, 3000, 20000}) {
    CHECK(job.fit(budget).totals.triangles > budget * 9 / 10);
    CHECK(job.passes <= 6);
  }
}

TEST_CASE("a budget above the exact mesh gives the exact mesh") {
  Job job{terrainOf(80, 80, [](int x, int y) { return std::floor(hills(x, y, 1) / 4); }), 50};
  for (const std::uint64_t budget : {6000ULL, 1ULL << 62}) {
    const BudgetFit fit = job.fit(budget);
    CHECK(fit.met);
    CHECK(fit.totals.error == 0);
  }
}

TEST_CASE("counts that no single error gives are reached") {
  Job spike{terrainOf(99, 99, [](int x, int y) { return x == 30 && y == 60 ? 9 : 0; }), 50};
  for (std::uint64_t budget = 10; budget < 40; ++budget) checkUsed(spike, budget);
  std::mt19937 random(1);
  const auto coin = [&](int, int) { return between(random, 0, 1); };
  Job field{terrainOf(60, 60, coin), 30}, strip{terrainOf(2000, 2, coin), 2000};
  for (const std::uint64_t budget : {60, 300, 1000, 2000}) {
    checkUsed(field, budget);
    checkUsed(strip, budget);
  }
}
