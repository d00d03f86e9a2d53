#pragma once

// The part of the noise that is worked out in double, once for each octave, column or row.

#include <array>
#include <cstdint>
#include <vector>

#include "terrain/noise.hpp"

namespace meshkiln {

/// A coordinate on a noise lattice, split so that it is as precise far from the origin as near it.
struct LatticePlace {
  std::uint32_t cell = 0;  // Wraps around.
  float fraction = 0;      // 0..1.
};

/// How one axis of the world lies on an octave's lattice.
struct OctaveAxis {
  double frequency = 1;   // Cells to a world unit.
  double phase = 0;       // Cells, 0..1.
  std::uint32_t key = 0;  // Added to the cell; this is how the seed comes in.
  float warp = 0;         // Cells of displacement where the warp field is 1.

  LatticePlace placeOf(double world) const;
};

struct Octave {
  OctaveAxis x;
  OctaveAxis z;
  float amplitude = 1;
};

/// A sum of octaves. `bias` plus the sum lies in 0..1 nearly everywhere.
struct OctaveSum {
  NoiseType type = NoiseType::Perlin;
  Fractal fractal = Fractal::Fbm;
  std::vector<Octave> octaves;
  float bias = 0;
};

/// All that the kernels need to know of a `Noise`.
struct NoisePlan {
  OctaveSum height;
  std::array<OctaveSum, 2> warp;  // Along X and Z; without octaves when there is no warp.
  glm::dvec2 offset{0, 0};
  glm::dvec2 spacing{1, 1};
  glm::uvec2 firstRandomCell{0, 0};  // The north-west sample's, for `Random`.
};

NoisePlan planNoise(const Noise& noise, const Lattice& lattice);

inline constexpr double kSimplexRowHeight = 0.8660254037844386;  // Of a triangle with sides of 1.

}  // namespace meshkiln
