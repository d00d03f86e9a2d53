#pragma once

// The steps of `loadPreset`. Each reads a key only where it has an effect.

#include "preset/preset.hpp"
#include "preset/settings.hpp"

namespace meshkiln {

/// The format, and what of the style does not depend on the shape.
void resolveOutput(Settings& settings, Preset& preset);

/// Scale and precision, which depend on the sheets.
void resolveScale(Settings& settings, Preset& preset, const Warn& warn);

Terrain resolveTerrain(Settings& settings);
Lattice resolveLattice(Settings& settings);

/// The material under `path`, "material" or a face's.
Material resolveMaterial(Settings& settings, const std::string& path, const std::string& defaultName);

/// In the order of kFaceNames. Faces that ask for the same material share it.
std::array<SharedMaterial, 6> resolveFaceMaterials(Settings& settings, const std::string& defaultName);

}  // namespace meshkiln
