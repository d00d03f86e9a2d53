// Users' worlds depend on these bits. If one of these tests fails, mend the code, never the numbers.

#include <doctest/doctest.h>

#include <bit>

#include "terrain/noise.hpp"
#include "terrain/shaping.hpp"

using namespace meshkiln;

namespace {

constexpr Lattice kLattice{{99, 2.5}, {69, 3}};

struct Pin {
  float sample;          // At column 31, row 17.
  std::uint32_t digest;  // Of all the samples: FNV-1a, a float at a time.
};

HeightWindow sampled(const Noise& noise) {
  HeightWindow window;
  window.moveTo(kLattice.whole(), kLattice.whole());
  sampleNoise(noise, kLattice, window.region, usableInstructionSet(), window);
  return window;
}

HeightWindow shaped(const Shaping& shaping) {
  HeightWindow window = sampled({});
  shapeHeights(shaping, kLattice, window.region, window);
  return window;
}

bool matches(const HeightWindow& window, Pin pin) {
  std::uint32_t digest = 0x811c9dc5;
  for (const float value : window.values) digest = (digest ^ std::bit_cast<std::uint32_t>(value)) * 0x1000193;
  return window.at(31, 17) == pin.sample && digest == pin.digest;
}

}  // namespace

TEST_CASE("every type and fractal keeps its bits") {
  using enum NoiseType;
  using enum Fractal;
  CHECK(matches(sampled({Perlin, Fbm}), {0x1.5078b6p-1F, 0x999dfd5b}));
  CHECK(matches(sampled({Perlin, Ridged}), {0x1.75092p-2F, 0x37c92779}));
  CHECK(matches(sampled({Perlin, Billow}), {0x1.00e568p-1F, 0x96f42562}));
  CHECK(matches(sampled({Simplex, Fbm}), {0x1.afab2ep-2F, 0x20a6b58f}));
  CHECK(matches(sampled({Simplex, Ridged}), {0x1.2c1bf8p-1F, 0x4db459cd}));
  CHECK(matches(sampled({Simplex, Billow}), {0x1.612ddcp-2F, 0x1f122a75}));
  CHECK(matches(sampled({Value, Fbm}), {0x1.fd2e94p-2F, 0x548274e9}));
  CHECK(matches(sampled({Value, Ridged}), {0x1.26337cp-1F, 0x0d50444c}));
  CHECK(matches(sampled({Value, Billow}), {0x1.6c9784p-2F, 0x5b3f0a26}));
  CHECK(matches(sampled({Random}), {0x1.a82aa6p-1F, 0x3a9e1f17}));
}

TEST_CASE("seeds, warp and far offsets keep their bits") {
  using enum NoiseType;
  CHECK(matches(sampled({.seed = 0xfedcba9876543210}), {0x1.de64b4p-2F, 0x43d78afd}));
  CHECK(matches(sampled({.scale = 37, .octaves = 11, .persistence = 0.8, .lacunarity = 1.7}),
                {0x1.5c021cp-1F, 0x574d877c}));
  CHECK(matches(sampled({.type = Perlin, .warp = 35}), {0x1.3dffap-1F, 0x00793c95}));
  CHECK(matches(sampled({.type = Simplex, .warp = 35}), {0x1.f7a5b2p-2F, 0x42fe7def}));
  CHECK(matches(sampled({.type = Value, .warp = 35}), {0x1.075102p-1F, 0x2aba1201}));
  CHECK(matches(sampled({.type = Perlin, .offset = {1e12, -1e7}}), {0x1.6d4adcp-3F, 0xea8b7d1a}));
  CHECK(matches(sampled({.type = Simplex, .offset = {1e12, -1e7}}), {0x1.1f1668p-1F, 0x3fe61521}));
  CHECK(matches(sampled({.type = Value, .offset = {1e12, -1e7}}), {0x1.1c9962p-1F, 0xb07084c3}));
  CHECK(matches(sampled({.type = Random, .offset = {1e12, -1e7}}), {0x1.0d59b8p-2F, 0x1a12562f}));
  CHECK(matches(sampled({.scale = 1e-6, .warp = 1e9, .offset = {1e15, 0}}), {0x1.3f82fp-2F, 0xbcf6b255}));
}

TEST_CASE("shaping keeps its bits") {
  using enum Falloff::Shape;
  CHECK(matches(shaped({}), {0x1.3b712ap+4F, 0x3a7114a0}));
  CHECK(matches(shaped({.low = -7.3, .exaggeration = 1.7, .sourceLow = 0.1, .sourceHigh = 0.8}),
                {0x1.307e6cp+5F, 0xe456efec}));
  CHECK(matches(shaped({.falloff = Falloff{}}), {0x1.0ed64ep+4F, 0xfa4a38cd}));
  CHECK(matches(shaped({.falloff = Falloff{Round}}), {0x1.46a1cap+3F, 0x100e5bf7}));
  CHECK(matches(shaped({.falloff = Falloff{Square, 2.5, 1.9}}), {0x1.cc506ep+3F, 0x8068240b}));
  CHECK(matches(shaped({.falloff = Falloff{Round, 4.3, 3}}), {0x1.14c236p+4F, 0x4cb6a071}));
  CHECK(matches(shaped({.curve = {{0.1, 0}, {0.4, 0.1}, {0.6, 0.9}, {0.9, 0.7}}}),
                {0x1.af55eap+4F, 0xc2d3c3bb}));
}
