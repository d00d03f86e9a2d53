#include "terrain/octaves.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace meshkiln {
namespace {

/// The finaliser of SplitMix64 (Steele, Lea and Flood, 2014).
std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// The `number`th random value of a seed's stream. Mixing the seed first keeps two seeds' streams apart.
std::uint64_t draw(std::uint64_t seed, int number) {
  return mix(mix(seed) + static_cast<std::uint64_t>(number + 1) * 0x9e3779b97f4a7c15);
}

LatticePlace split(double coordinate) {
  // A double this large has no fraction, and a larger one loses the cell's low bits too. Every sample would
  // then get the same value, so the coordinate's bits are hashed instead.
  if (std::abs(coordinate) >= 0x1p52) {
    const std::uint64_t bits = mix(std::bit_cast<std::uint64_t>(coordinate));
    return {static_cast<std::uint32_t>(bits), static_cast<float>(bits >> 40) * 0x1p-24F};
  }
  auto cell = static_cast<std::int64_t>(coordinate);
  cell -= static_cast<std::int64_t>(static_cast<double>(cell) > coordinate);
  return {static_cast<std::uint32_t>(cell), static_cast<float>(coordinate - static_cast<double>(cell))};
}

OctaveAxis octaveAxis(std::uint64_t bits, double frequency, double warp) {
  constexpr double kMaxWarpCells = 0x1p24;  // Keeps a displacement within 32-bit integers.
  return {.frequency = frequency,
          .phase = static_cast<double>(bits >> 32) * 0x1p-32,
          .key = static_cast<std::uint32_t>(bits),
          .warp = static_cast<float>(std::min(warp * frequency, kMaxWarpCells))};
}

struct Range {
  double low;
  double high;
};

/// The range that a sum of octaves seldom leaves. Its mean grows with the sum of the amplitudes, and its
/// deviation with the root of the sum of their squares. The factors are measured.
Range usualRange(Fractal fractal, double total, double spread) {
  if (fractal == Fractal::Ridged) return {0, std::min(total, 0.47 * total + 0.9 * spread)};
  if (fractal == Fractal::Billow) {
    return {std::max(0.0, 0.82 * total - 1.6 * spread), 0.82 * total + 2 * spread};
  }
  return {-3.2 * spread, 3.2 * spread};
}

OctaveSum planSum(const Noise& noise, int firstDraw) {
  std::vector<double> amplitudes(noise.octaves);
  double total = 0;
  double squares = 0;
  for (int i = 0; i < noise.octaves; ++i) {
    amplitudes[i] = i == 0 ? 1 : amplitudes[i - 1] * noise.persistence;
    total += amplitudes[i];
    squares += amplitudes[i] * amplitudes[i];
  }
  const auto [low, high] = usualRange(noise.fractal, total, std::sqrt(squares));

  OctaveSum sum{noise.type, noise.fractal, {}, static_cast<float>(-low / (high - low))};
  // Cells to one `scale`, along X and Z, chosen so that the types' features are of a like size.
  glm::dvec2 density(noise.type == NoiseType::Value ? 2.25 : 1);
  if (noise.type == NoiseType::Simplex) density = {0.75, 0.75 / kSimplexRowHeight};
  glm::dvec2 frequency = density / noise.scale;
  for (int i = 0; i < noise.octaves; ++i, frequency *= noise.lacunarity) {
    sum.octaves.push_back({octaveAxis(draw(noise.seed, firstDraw + 2 * i), frequency.x, noise.warp),
                           octaveAxis(draw(noise.seed, firstDraw + 2 * i + 1), frequency.y, noise.warp),
                           static_cast<float>(amplitudes[i] / (high - low))});
  }
  return sum;
}

/// One component of the displacement: about -1..1.
OctaveSum planWarp(const Noise& noise, int firstDraw) {
  OctaveSum sum =
      planSum({.seed = noise.seed, .scale = noise.scale, .octaves = 3, .persistence = 0.35}, firstDraw);
  for (Octave& octave : sum.octaves) octave.amplitude *= 2;
  sum.bias = 0;
  return sum;
}

}  // namespace

LatticePlace OctaveAxis::placeOf(double world) const {
  const LatticePlace place = split(world * frequency + phase);
  return {place.cell + key, place.fraction};
}

NoisePlan planNoise(const Noise& noise, const Lattice& lattice) {
  NoisePlan plan;
  plan.height = planSum(noise, 0);
  if (noise.warp > 0) plan.warp = {planWarp(noise, 64), planWarp(noise, 96)};
  plan.offset = noise.offset;
  plan.spacing = {lattice.x.spacing, lattice.z.spacing};
  for (int axis = 0; axis < 2; ++axis) {
    plan.firstRandomCell[axis] = split(std::floor(plan.offset[axis] / plan.spacing[axis] + 0.5)).cell +
                                 static_cast<std::uint32_t>(draw(noise.seed, axis));
  }
  return plan;
}

}  // namespace meshkiln
