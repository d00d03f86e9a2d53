#include "terrain/noise.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>
#include <set>
#include <string>

#include "terrain/reference_noise.hpp"

using namespace meshkiln;

namespace {

using Values = std::vector<float>;

Lattice spaced(double spacing) {
  return {{262144, spacing}, {262144, spacing}};
}

HeightWindow sampled(const Noise& noise, const Lattice& lattice, const Region& region,
                     InstructionSet set = usableInstructionSet()) {
  HeightWindow window{region, Values(region.size(), kVoid)};
  sampleNoise(noise, lattice, region, set, window);
  return window;
}

Values square(const Noise& noise, int side, double spacing) {
  return sampled(noise, spaced(spacing), {0, 0, side, side}).values;
}

bool sameBits(const Values& one, const Values& other) {
  return one.size() == other.size() && std::memcmp(one.data(), other.data(), one.size() * sizeof(float)) == 0;
}

/// `base` with every fractal of every lattice type.
std::vector<Noise> latticeKinds(Noise base = {}) {
  std::vector<Noise> kinds;
  for (const NoiseType type : {NoiseType::Perlin, NoiseType::Simplex, NoiseType::Value}) {
    for (const Fractal fractal : {Fractal::Fbm, Fractal::Ridged, Fractal::Billow}) {
      base.type = type;
      base.fractal = fractal;
      kinds.push_back(base);
    }
  }
  return kinds;
}

/// Every kernel: the lattice kinds without and with warp, and random.
std::vector<Noise> everyKind(Noise base = {}, double warp = 20) {
  std::vector<Noise> kinds = latticeKinds(base);
  base.warp = warp;
  for (const Noise& warped : latticeKinds(base)) kinds.push_back(warped);
  base.type = NoiseType::Random;
  kinds.push_back(base);
  return kinds;
}

std::string label(const Noise& noise) {
  return "type " + std::to_string(static_cast<int>(noise.type)) + ", fractal " +
         std::to_string(static_cast<int>(noise.fractal)) + ", warp " + std::to_string(noise.warp);
}

double mean(const Values& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Between each of `one` and the value `lag` places later in `other`.
double covariance(const Values& one, const Values& other, std::size_t lag = 0) {
  double sum = 0;
  for (std::size_t i = 0; i + lag < one.size(); ++i) sum += one[i] * other[i + lag];
  return sum / static_cast<double>(one.size() - lag) - mean(one) * mean(other);
}

double correlation(const Values& one, const Values& other, std::size_t lag = 0) {
  return covariance(one, other, lag) / std::sqrt(covariance(one, one) * covariance(other, other));
}

void checkEveryInstructionSetAgrees(const Noise& noise, const Lattice& lattice, const Region& region) {
  const Values scalar = sampled(noise, lattice, region, InstructionSet::Scalar).values;
  CHECK(std::all_of(scalar.begin(), scalar.end(), [](float v) { return !std::signbit(v) && v <= 1; }));
  for (std::size_t rank = 1; rank < kInstructionSetNames.size(); ++rank) {
    const auto set = static_cast<InstructionSet>(rank);
    if (usableInstructionSet(set) != set) continue;
    INFO(label(noise), " on ", std::string(nameOf(set)));
    CHECK(sameBits(sampled(noise, lattice, region, set).values, scalar));
  }
}

}  // namespace

TEST_CASE("the usable instruction set keeps to its limit and to this architecture") {
  CHECK(usableInstructionSet(InstructionSet::Scalar) == InstructionSet::Scalar);
  CHECK(isOfThisArchitecture(InstructionSet::Scalar));
  CHECK_FALSE((isOfThisArchitecture(InstructionSet::Neon) && isOfThisArchitecture(InstructionSet::Avx2)));
  for (std::size_t rank = 0; rank < kInstructionSetNames.size(); ++rank) {
    const auto highest = static_cast<InstructionSet>(rank);
    const InstructionSet usable = usableInstructionSet(highest);
    CHECK(usable <= std::min(highest, usableInstructionSet()));
    CHECK(isOfThisArchitecture(usable));
  }
}

TEST_CASE("noise has the same bits on every instruction set") {
  for (const Noise& noise : everyKind({.seed = 7, .scale = 19, .octaves = 7, .offset = {-30.5, -8}})) {
    checkEveryInstructionSetAgrees(noise, spaced(1), {3, 5, 75, 41});
  }
}

TEST_CASE("the ends of every range give values in 0..1, equal on every instruction set") {
  for (int corner = 0; corner < 32; ++corner) {
    const auto either = [corner](int bit, double a, double b) { return (corner >> bit & 1) == 0 ? a : b; };
    const Noise base{.seed = ~0ULL,
                     .scale = either(0, 1e-6, 1e9),
                     .octaves = 24,
                     .persistence = either(1, 0, 2),
                     .lacunarity = either(2, 1, 16),
                     .offset = glm::dvec2(1, -1) * either(3, 0, 1e15)};
    for (const Noise& noise : everyKind(base, 1e9)) {
      checkEveryInstructionSetAgrees(noise, spaced(either(4, 1e-6, 1e9)), {262140, 0, 5, 3});
    }
  }
}

TEST_CASE("a sample does not depend on the region, and nothing outside the region is written") {
  const Region whole{10, 20, 150, 280};
  for (const Noise& noise : everyKind({.seed = 3, .scale = 11, .octaves = 5})) {
    const HeightWindow expected = sampled(noise, spaced(1), whole);
    for (const Region& part :
         {Region{77, 21, 1, 279}, {11, 290, 149, 1}, {73, 275, 9, 3}, {159, 299, 1, 1}, {50, 50, 0, 4}}) {
      HeightWindow window{whole, Values(whole.size(), -1)};
      HeightWindow wanted = window;
      sampleNoise(noise, spaced(1), part, usableInstructionSet(), window);
      for (int row = part.row; row < part.row + part.rows; ++row) {
        std::copy_n(&expected.at(part.column, row), part.columns, &wanted.at(part.column, row));
      }
      INFO(label(noise));
      CHECK(sameBits(window.values, wanted.values));
    }
  }
}

TEST_CASE("an offset continues the field to the bit, even along the widest terrain") {
  for (Noise noise : everyKind({.octaves = 2})) {
    const Values wide = sampled(noise, spaced(0.5), {0, 40, 262145, 1}).values;
    noise.offset = {131000, 20};
    CHECK(sameBits(sampled(noise, spaced(0.5), {0, 0, 145, 1}).values, {wide.end() - 145, wide.end()}));
  }
}

TEST_CASE("noise agrees with a plain reading of its documentation") {
  const Lattice lattice{{99, 3.7}, {99, 5.1}};
  for (const Noise& base :
       {Noise{}, Noise{.seed = 0xfedcba9876543210, .octaves = 1, .offset = {-1e12, 1e7}},
        Noise{.seed = 5, .scale = 230, .octaves = 9, .persistence = 0.9, .lacunarity = 1.4}}) {
    for (const Noise& noise : everyKind(base)) {
      const HeightWindow window = sampled(noise, lattice, lattice.whole());
      double worst = 0;
      for (int i = 0; i < 100; ++i) {
        const int row = i * 37 % 100;
        worst = std::max(worst, std::abs(window.at(i, row) - referenceNoise(noise, lattice, i, row)));
      }
      INFO(label(noise));
      CHECK(worst < 1e-5);
    }
  }
}

TEST_CASE("every fractal uses most of 0..1, without plateaus") {
  for (const Noise& base : {Noise{.octaves = 1}, Noise{}, Noise{.octaves = 24, .persistence = 1},
                            Noise{.octaves = 24, .persistence = 2, .lacunarity = 16}}) {
    for (const Noise& noise : latticeKinds(base)) {
      INFO(label(noise), ", octaves ", noise.octaves, ", persistence ", noise.persistence);
      Values values = square(noise, 150, 61.7);
      if (noise.fractal == Fractal::Fbm) {
        CHECK(std::abs(mean(values) - 0.5) < 0.01);
        CHECK(std::abs(std::sqrt(covariance(values, values)) - 0.156) < 0.01);
      }
      std::sort(values.begin(), values.end());
      const float nearBottom = values[values.size() / 1000];
      const float nearTop = values[values.size() - values.size() / 1000];
      CHECK((0 < nearBottom && nearBottom < 0.2));
      CHECK((0.8 < nearTop && nearTop < 1));
    }
  }
}

TEST_CASE("one octave is smooth, and as steep along X as along Z, near the origin and far from it") {
  constexpr int kSide = 700;
  for (const double far : {0.0, 1e7, 1e12}) {
    for (const NoiseType type : {NoiseType::Perlin, NoiseType::Simplex, NoiseType::Value}) {
      const Values v = square({.type = type, .octaves = 1, .offset = {far, -far}}, kSide, 2);
      for (const int step : {1, kSide}) {
        double slopes = 0;
        float sharpestBend = 0;
        for (int i = kSide; i < kSide * (kSide - 1); ++i) {
          if (i % kSide == 0 || i % kSide == kSide - 1) continue;
          slopes += (v[i + step] - v[i]) * (v[i + step] - v[i]);
          sharpestBend = std::max(sharpestBend, std::abs(v[i + step] - 2 * v[i] + v[i - step]));
        }
        CHECK(std::abs(std::sqrt(slopes) / kSide / 0.0082 - 1) < 0.15);
        CHECK(sharpestBend < 0.004);
      }
    }
  }
}

TEST_CASE("warp moves the field without tearing it") {
  for (Noise noise : latticeKinds({.octaves = 1, .warp = 30})) {
    const Values warped = sampled(noise, spaced(0.05), {0, 0, 20000, 1}).values;
    CHECK(std::adjacent_find(warped.begin(), warped.end(),
                             [](float a, float b) { return std::abs(a - b) > 0.01; }) == warped.end());
    noise.warp = 0;
    const double likeness = correlation(warped, sampled(noise, spaced(0.05), {0, 0, 20000, 1}).values);
    CHECK((0.2 < likeness && likeness < 0.99));
  }
}

TEST_CASE("every bit of the seed gives an unrelated field, even at the origin") {
  for (const NoiseType type : {NoiseType::Perlin, NoiseType::Simplex, NoiseType::Value, NoiseType::Random}) {
    const Values first = square({.type = type}, 64, 173);
    std::set<float> origins{first[0]};
    for (int bit = 0; bit < 64; ++bit) {
      const Values other = square({.type = type, .seed = 1ULL << bit}, 64, 173);
      CHECK(std::abs(correlation(first, other)) < 0.07);
      origins.insert(other[0]);
    }
    CHECK(origins.size() == 65);
  }
}

TEST_CASE("random values are uniform and independent") {
  const Values values = square({.type = NoiseType::Random}, 512, 1);
  std::vector<int> counts(16);
  for (const float value : values) ++counts.at(static_cast<std::size_t>(value * 16));
  for (const int count : counts) CHECK(std::abs(count - 16384) < 500);
  for (const int lag : {1, 2, 3, 256, 511, 512, 513, 1024, 512 * 256}) {
    CHECK(std::abs(correlation(values, values, lag)) < 0.01);
  }
}
