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

/// Draw `number` of the seed's stream. Mixing the seed first keeps two seeds' streams apart.
std::uint64_t draw(std::uint64_t seed, int number) {
  return mix(mix(seed) + static_cast<std::uint64_t>(number + 1) * 0x9e3779b97f4a7c15);
}

LatticePlace split(double coordinate) {
  // No fraction is left out here, and soon no low bits of the cell: hashing avoids a level plain.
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

/// Cells to one `scale`, along X and Z, chosen so that the types' features are of a like size.
glm::dvec2 densityOf(NoiseType type) {
  if (type == NoiseType::Simplex) return {0.75, 0.75 / kSimplexRowHeight};
  return glm::dvec2(type == NoiseType::Value ? 2.25 : 1);
}

struct Range {
  double low;
  double high;
};

/// What a sum of octaves seldom leaves. Its mean grows with the sum of the amplitudes, and its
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
  glm::dvec2 frequency = densityOf(noise.type) / noise.scale;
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

std::uint32_t firstRandomCell(std::uint64_t bits, double offset, double spacing) {
  return split(std::floor(offset / spacing + 0.5)).cell + static_cast<std::uint32_t>(bits);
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
  plan.firstRandomCell = {firstRandomCell(draw(noise.seed, 0), noise.offset.x, lattice.x.spacing),
                          firstRandomCell(draw(noise.seed, 1), noise.offset.y, lattice.z.spacing)};
  return plan;
}

}  // namespace meshkiln
