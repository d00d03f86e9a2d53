#pragma once

// Later releases must keep every bit of these values. docs/noise.md gives the algorithm.

#include <cstdint>
#include <glm/vec2.hpp>
#include <optional>

#include "base/instruction_set.hpp"
#include "terrain/height_field.hpp"

namespace meshkiln {

enum class NoiseType { Perlin, Simplex, Value, Random };
enum class Fractal { Fbm, Ridged, Billow };

/// An endless field of values in 0..1. `Random` heeds only `seed` and `offset`.
struct Noise {
  NoiseType type = NoiseType::Perlin;
  Fractal fractal = Fractal::Fbm;
  std::uint64_t seed = 0;
  double scale = 100;        // Feature size of the first octave in world units, 1e-6..1e9.
  int octaves = 6;           // 1..24.
  double persistence = 0.5;  // An octave's amplitude over that of the one before, 0..2.
  double lacunarity = 2;     // An octave's frequency over that of the one before, 1..16.
  double warp = 0;           // About the farthest that a sample is displaced, in world units, 0..1e9.
  glm::dvec2 offset{0, 0};   // Where the north-west sample lies in the field, each within +-1e15.
};

/// Fills the samples of `region`, which must lie inside the window, with values in 0..1. A sample's
/// bits depend on neither the region nor the instruction set. Thread-safe.
void sampleNoise(const Noise& noise, const Lattice& lattice, const Region& region, InstructionSet set,
                 HeightWindow& window);

/// The same as a source of heights.
inline HeightField noiseField(const Noise& noise, const Lattice& lattice, InstructionSet set) {
  return {lattice.whole(), [=](const Region& region, HeightWindow& window) {
            sampleNoise(noise, lattice, region, set, window);
          }};
}

/// The best that this processor and this build have, not above `highest`. A `highest` of another
/// architecture gives `Scalar`.
InstructionSet usableInstructionSet(std::optional<InstructionSet> highest = {});

/// Whether some processor that runs this build could have `set`.
bool isOfThisArchitecture(InstructionSet set);

}  // namespace meshkiln
