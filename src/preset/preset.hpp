#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/error.hpp"
#include "format/formats.hpp"
#include "height/noise.hpp"
#include "height/shaping.hpp"
#include "mesh/grid.hpp"
#include "preset/request.hpp"

namespace meshkiln {

/// What lifts a sheet into a terrain.
struct Terrain {
  Lattice lattice;
  Noise noise;
  Shaping shaping;
};

/// A job, checked: every value is in range and the values agree with each other.
struct Preset {
  std::string name;
  std::vector<Sheet> sheets;  // One for a plane or terrain, six for a cube.
  std::optional<Terrain> terrain;
  int chunkSide = kSmoothChunkSide;
  MeshStyle style;

  Destination destination;
  const Format* format = nullptr;  // Null only without a destination.
  int precision = 6;

  std::string resolved;    // As strict JSON that rebuilds the same bytes.
  std::string sizePlace;   // "file: key" of what sets the job's size, to start a refusal.
  std::string chunkPlace;  // The same for the chunks' size.
};

/// Throws an InputError that names file, key and remedy.
Preset loadPreset(const Request& request, const Warn& warn);

}  // namespace meshkiln
