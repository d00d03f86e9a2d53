#include "terrain/reference_noise.hpp"

#include <algorithm>
#include <cmath>

namespace meshkiln {
namespace {

using std::uint32_t;
using std::uint64_t;

const double kRowHeight = std::sqrt(3.0) / 2;

uint64_t mix(uint64_t v) {
  v = (v ^ (v >> 30)) * 0xbf58476d1ce4e5b9;
  v = (v ^ (v >> 27)) * 0x94d049bb133111eb;
  return v ^ (v >> 31);
}

uint64_t draw(uint64_t seed, uint64_t n) {
  return mix(mix(seed) + (n + 1) * 0x9e3779b97f4a7c15);
}

uint32_t fold(uint32_t v) {
  return v ^ (v >> 16);
}

uint32_t hash(uint32_t i, uint32_t j) {
  const uint32_t both = fold(fold(i * 0x9e3779b1) * 0x85ebca6b) + fold(fold(j * 0xc2b2ae35) * 0x27d4eb2f);
  return fold(both * 0x7feb352d) * 0x846ca68b;
}

double centered(uint32_t bits) {
  return static_cast<std::int32_t>(bits) / 0x1p31;
}

double ramp(uint32_t h, double dx, double dz) {
  const double t = centered(h << 1);
  const double gx = t * (1.55 - 0.55 * t * t);
  const double gz = (1 - t * t) * (1 - 0.225 * t * t) * (h >> 31 == 0 ? 1 : -1);
  return 0.3 * centered(h << 16) + gx * dx + gz * dz;
}

double fade(double d) {
  return 2.17 * std::pow(std::max(1 - d * d, 0.0), 3);
}

double spline(double d) {
  const auto cube = [](double v) { return std::pow(std::max(v, 0.0), 3); };
  return 0.317 * (cube(2 - std::abs(d)) - 4 * cube(1 - std::abs(d)));
}

/// What lattice point (i, j) gives to a sample that lies (dx, dz) cells from it.
double share(NoiseType type, uint32_t i, uint32_t j, double dx, double dz) {
  if (type == NoiseType::Perlin) return fade(dx) * fade(dz) * ramp(hash(i, j), dx, dz);
  if (type == NoiseType::Value) return spline(dx + 1) * spline(dz + 1) * centered(hash(i, j));
  dx -= j % 2 * 0.5;
  dz *= kRowHeight;
  return 22.3 * std::pow(std::max(0.75 - dx * dx - dz * dz, 0.0), 4) * ramp(hash(i, j), dx, dz);
}

struct Place {
  uint32_t cell;
  double fraction;
};

Place placeOf(double world, double displacement, double frequency, uint64_t bits) {
  const double u = world * frequency + static_cast<double>(bits >> 32) / 0x1p32;
  const double moved = u - std::floor(u) + displacement * frequency;
  const auto cell = static_cast<std::int64_t>(std::floor(u) + std::floor(moved));
  return {static_cast<uint32_t>(cell + bits), moved - std::floor(moved)};
}

/// Visits more points than can count, so that one left out by the kernels would show.
double octave(NoiseType type, Place x, Place z) {
  double sum = 0;
  for (int j = -2; j <= 4; ++j) {
    for (int i = -2; i <= 4; ++i) sum += share(type, x.cell + i, z.cell + j, x.fraction - i, z.fraction - j);
  }
  return sum;
}

double fractal(const Noise& noise, int firstDraw, glm::dvec2 world, glm::dvec2 displacement) {
  glm::dvec2 frequency(noise.type == NoiseType::Value ? 2.25 : 1);
  if (noise.type == NoiseType::Simplex) frequency = {0.75, 0.75 / kRowHeight};
  frequency /= noise.scale;
  double sum = 0;
  double total = 0;
  double spread = 0;
  double weight = 1;
  for (int k = 0; k < noise.octaves; ++k, frequency *= noise.lacunarity) {
    const Place x = placeOf(world.x, displacement.x, frequency.x, draw(noise.seed, firstDraw + 2 * k));
    const Place z = placeOf(world.y, displacement.y, frequency.y, draw(noise.seed, firstDraw + 2 * k + 1));
    double signal = octave(noise.type, x, z);
    if (noise.fractal == Fractal::Billow) signal = std::abs(signal);
    if (noise.fractal == Fractal::Ridged) signal = weight * std::pow(1 - 0.33 * std::abs(signal), 2);
    weight = std::min(1.5 * signal + 0.1, 1.0);
    const double amplitude = std::pow(noise.persistence, k);
    sum += amplitude * signal;
    total += amplitude;
    spread = std::hypot(spread, amplitude);
  }
  if (noise.fractal == Fractal::Fbm) return 0.5 + sum / (6.4 * spread);
  if (noise.fractal == Fractal::Ridged) return sum / std::min(total, 0.47 * total + 0.9 * spread);
  const double low = std::max(0.0, 0.82 * total - 1.6 * spread);
  return (sum - low) / (0.82 * total + 2 * spread - low);
}

double ease(double v) {
  if (v > 0.5) return 1 - ease(1 - v);
  return v < 0.125 ? 2 * std::pow(std::max(v + 0.125, 0.0), 2) : v;
}

}  // namespace

double referenceNoise(const Noise& noise, const Lattice& lattice, int column, int row) {
  const glm::dvec2 spacing(lattice.x.spacing, lattice.z.spacing);
  if (noise.type == NoiseType::Random) {
    const auto first = [&](int axis) {
      const auto steps = static_cast<std::int64_t>(std::floor(noise.offset[axis] / spacing[axis] + 0.5));
      return static_cast<uint32_t>(steps + draw(noise.seed, axis));
    };
    return (hash(first(0) + column, first(1) + row) >> 8) / 0x1p24;
  }
  const glm::dvec2 world = noise.offset + glm::dvec2(column, row) * spacing;
  const Noise field{.seed = noise.seed, .scale = noise.scale, .octaves = 3, .persistence = 0.35};
  const glm::dvec2 push(fractal(field, 64, world, {0, 0}), fractal(field, 96, world, {0, 0}));
  return ease(fractal(noise, 0, world, noise.warp * (2.0 * push - 1.0)));
}

}  // namespace meshkiln
