#pragma once

#include <cstdint>

#include "mesh/lattice.hpp"

namespace meshkiln {

/// The `borderError` of a terrain whose level 0 has full resolution.
inline constexpr double kEveryBorderSample = -1;

/// How closely a mesh follows its samples. Every chunk of a level gets the same one.
struct Tolerance {
  double maxError = 0;     // World units, from 0 to infinity.
  double borderError = 0;  // Level 0's `maxError`, or `kEveryBorderSample`. Above `maxError`, it wins.

  // The rest lets a triangle budget reach the counts that no single error gives.

  /// A part of the terrain that has smaller errors of its own.
  struct Finer {
    double share = 0;  // 0..1: how far it reaches from the north-west corner.
    double maxError = 0;
    double borderError = 0;
  } finer{};
  /// Added after all else, at the worst samples. Chunks share them by area.
  std::uint64_t spareVertices = 0;
};

/// For a coarser level, whose borders meet those of `levelZero`. `maxError` is at least level 0's.
inline Tolerance coarserLevel(const Tolerance& levelZero, double maxError) {
  return {maxError, levelZero.borderError, {levelZero.finer.share, maxError, levelZero.finer.borderError}};
}

namespace adaptive {

/// `Tolerance::finer` applies to the samples whose `sweepOf` is under `sweepLimit`. That boundary is slanted,
/// so that as the share grows it crosses a straight cliff a little at a time, and the triangle count does not
/// jump.
constexpr std::int64_t sweepOf(std::int64_t column, std::int64_t row) {
  return 89 * column + 55 * row;
}

inline std::int64_t sweepLimit(const Tolerance& tolerance, const Lattice& lattice) {
  const auto end = static_cast<double>(sweepOf(lattice.x.cells, lattice.z.cells) + 1);
  return static_cast<std::int64_t>(tolerance.finer.share * end);
}

}  // namespace adaptive
}  // namespace meshkiln
