#pragma once

// Which triangles a terrain's chunk has, where they are not simply the grid's.

#include "build/job.hpp"
#include "simplify/simplify.hpp"
#include "simplify/solid.hpp"

namespace meshkiln {

struct ChunkSurface {
  Triangulation top;
  Underside underside;  // Empty but for a solid.
  bool simplified = false;
};

inline Pinches pinchesOf(const Terrain& terrain) {
  return terrain.detail.floor ? Pinches::Open : Pinches::Keep;
}

/// True if some level or the collider is adaptive.
bool simplifies(const Preset& preset);

/// Sets the job's tolerance. For a budget that takes a few passes over all chunks.
void settleTolerance(Job& job);

/// None stands for full resolution.
std::optional<Tolerance> toleranceOfLevel(const Job& job, std::size_t level);

ChunkSurface surfaceOf(const Job& job, const HeightWindow& heights, const Region& region,
                       const std::optional<Tolerance>& tolerance, SimplifyScratch& scratch);

}  // namespace meshkiln
