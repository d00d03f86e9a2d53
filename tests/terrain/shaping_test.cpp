#include "terrain/shaping.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>

using namespace meshkiln;

namespace {

using Values = std::vector<float>;

/// As the one row of a terrain.
Values shaped(const Shaping& shaping, const Values& values) {
  HeightWindow window{{0, 0, static_cast<int>(values.size()), 1}, values};
  shapeHeights(shaping, {{window.region.columns, 1}, {1, 1}}, window.region, window);
  return window.values;
}

Values curved(const std::vector<glm::dvec2>& curve, const Values& values) {
  return shaped({.high = 1, .curve = curve}, values);
}

long double falloffFormula(const Falloff& falloff, const Lattice& lattice, int column, int row) {
  const long double x = std::abs(2.0L * column / lattice.x.cells - 1);
  const long double z = std::abs(2.0L * row / lattice.z.cells - 1);
  const long double v = falloff.shape == Falloff::Shape::Square ? std::max(x, z) : std::hypot(x, z);
  if (v >= 1) return 1;
  const long double power = std::pow(v, falloff.steepness);
  return power / (power + std::pow(falloff.shift - falloff.shift * v, falloff.steepness));
}

}  // namespace

TEST_CASE("source values are clamped, spread from low to high, and exaggerated") {
  CHECK(shaped({}, {0, 0.5, 1}) == Values{0, 15, 30});
  CHECK(shaped({.low = 10, .high = -20, .exaggeration = 3}, {-1, 0.25, 2}) == Values{30, 7.5, -60});
  CHECK(shaped({.sourceLow = -100, .sourceHigh = 300}, {-100, 0, 300}) == Values{0, 7.5, 30});
  CHECK(shaped({.low = 4, .sourceLow = 7, .sourceHigh = 7}, {6, 7, 8}) == Values{4, 4, 4});
}

TEST_CASE("metres come back exactly when the two ranges are equal") {
  const Values metres{-10994.3F, -0.001F, 1e-30F, 0, 0.1F, 1234.567F, 8848.86F};
  const double low = metres.front();
  const double high = metres.back();
  CHECK(shaped({.low = low, .high = high, .sourceLow = low, .sourceHigh = high}, metres) == metres);
}

TEST_CASE("voids stay void") {
  for (const Shaping& shaping :
       {Shaping{}, Shaping{.high = 1}, Shaping{.sourceHigh = 0}, Shaping{.falloff = Falloff{}},
        Shaping{.falloff = Falloff{Falloff::Shape::Round}}, Shaping{.curve = {{0, 0}, {0.5, 1}, {1, 0}}}}) {
    const Values heights = shaped(shaping, {0.7F, kVoid, 0.2F});
    CHECK((std::isfinite(heights[0]) && std::isnan(heights[1]) && std::isfinite(heights[2])));
  }
}

TEST_CASE("no height is minus zero") {
  CHECK_FALSE(std::signbit(shaped({.exaggeration = -1}, {0})[0]));
  CHECK_FALSE(std::signbit(shaped({.low = -5, .exaggeration = 0}, {0})[0]));
  CHECK_FALSE(std::signbit(shaped({.low = -1e-60}, {0})[0]));
  CHECK_FALSE(std::signbit(shaped({.low = -1, .high = 1, .sourceLow = -1}, {-0.0F})[0]));
}

TEST_CASE("a height has the same bits wherever in a row it lies") {
  for (const Shaping& shaping :
       {Shaping{.low = -3.3, .exaggeration = 1.7}, Shaping{.low = -1, .high = 1, .sourceLow = -1},
        Shaping{.high = 1, .exaggeration = -0.3}}) {
    for (const float value : {-2.0F, -0.0F, 0.3F, 1.0F, 5.0F, kVoid}) {
      const auto alone = std::bit_cast<std::uint32_t>(shaped(shaping, {value})[0]);
      for (const float height : shaped(shaping, Values(9, value)))
        CHECK(std::bit_cast<std::uint32_t>(height) == alone);
    }
  }
}

TEST_CASE("the falloff follows its formula over the whole terrain, and keeps to the region") {
  const Lattice lattice{{40, 2}, {26, 7}};
  const Region part{3, 5, 38, 20};
  for (const auto shape : {Falloff::Shape::Square, Falloff::Shape::Round}) {
    for (const Falloff& falloff : {Falloff{shape}, Falloff{shape, 2.5, 0.7}, Falloff{shape, 0.01, 100},
                                   Falloff{shape, 100, 0.01}, Falloff{shape, 100, 100}}) {
      HeightWindow window{lattice.whole(), Values(lattice.whole().size(), 0.875)};
      shapeHeights({.high = 1, .falloff = falloff}, lattice, part, window);
      int wrong = 0;
      for (int row = 0; row <= 26; ++row) {
        for (int column = 0; column <= 40; ++column) {
          const bool inside = column >= 3 && row >= 5 && row < 25;
          const long double depth = inside ? falloffFormula(falloff, lattice, column, row) : 0;
          if (!(std::abs(window.at(column, row) - std::max(0.875 - depth, 0.0L)) < 1e-7)) ++wrong;
        }
      }
      CHECK(wrong == 0);
    }
  }
}

TEST_CASE("a curve of two points is straight between them and level beyond") {
  CHECK(curved({{0.25, 1}, {0.75, 0.5}}, {0, 0.25, 0.375, 0.75, 1}) == Values{1, 1, 0.875, 0.5, 0.5});
}

TEST_CASE("a curve has the slopes of PCHIP") {
  // The chords' slopes are 1/2 and 7/6, so the points' are 1/3, 21/32 and 5/3. Halfway along a piece, a
  // cubic is the mean of its ends plus an eighth of the width times the difference of their slopes.
  const Values halfway = curved({{0, 0}, {0.25, 0.125}, {1, 1}}, {0.125, 0.625});
  CHECK(std::abs(halfway[0] - (0.0625 + 0.25 / 8 * (1 / 3.0 - 21 / 32.0))) < 1e-7);
  CHECK(std::abs(halfway[1] - (0.5625 + 0.75 / 8 * (21 / 32.0 - 5 / 3.0))) < 1e-7);
}

TEST_CASE("any curve meets its points and runs one way between them") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<glm::dvec2> curve;
    for (auto step = random() % 20; step <= 256; step += 1 + random() % 90) {
      curve.emplace_back(static_cast<double>(step) / 256, static_cast<double>(random() % 9) / 8);
    }
    Values inputs(257);
    for (int i = 0; i <= 256; ++i) inputs[i] = static_cast<float>(i) / 256;
    const Values outputs = curved(curve, inputs);
    for (std::size_t i = 0; i + 1 < curve.size(); ++i) {
      const auto first = outputs.begin() + static_cast<int>(curve[i].x * 256);
      const auto last = outputs.begin() + static_cast<int>(curve[i + 1].x * 256);
      CHECK((*first == curve[i].y && *last == curve[i + 1].y));
      CHECK((std::is_sorted(first, last + 1) || std::is_sorted(first, last + 1, std::greater<>())));
    }
    std::reverse(inputs.begin(), inputs.end());
    CHECK(curved(curve, inputs) == Values(outputs.rbegin(), outputs.rend()));
  }
}

TEST_CASE("curve points a hair apart give finite heights") {
  for (const float height : curved({{0, 0}, {5e-324, 0.3}, {1e-323, 0.6}, {1, 1}}, {0, 1e-30F, 0.5, 1})) {
    CHECK((0 <= height && height <= 1));
  }
}
