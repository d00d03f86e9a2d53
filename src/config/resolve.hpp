#pragma once

// The steps of `loadPreset`. Each reads a key only where it has an effect.

#include "config/preset.hpp"
#include "config/settings.hpp"

namespace meshkiln {

/// The format, and what of the style does not depend on the shape.
void resolveOutput(Settings& settings, Preset& preset);

/// Scale and precision, which depend on the sheets.
void resolveScale(Settings& settings, Preset& preset, const Warn& warn);

/// False for a format that has none, and for a stream whose format keeps them in a second file.
bool holdsMaterials(const Preset& preset);

/// How a terrain comes by its heightmap's facts.
struct Surveying {
  Workers& workers;
  bool mayPutOff = false;
};

/// Sets `preset.terrain`, but for its paint.
void resolveTerrain(Settings& settings, Preset& preset, const Surveying& surveying, const Warn& warn);

/// `heightmap` may be null, here and below.
Shaping resolveShaping(Settings& settings, const Heightmap* heightmap);

Lattice resolveLattice(Settings& settings, const Heightmap* heightmap);

/// The terrain's paint, but for the materials of its submeshes. Returns the layers' names.
std::vector<std::string> resolvePaint(Settings& settings, Preset& preset);

/// Sets the terrain's `detail`.
void resolveDetail(Settings& settings, Preset& preset);

/// `reported` says that a report will be printed.
std::optional<Collider> resolveCollider(Settings& settings, const Preset& preset, bool reported);

glm::dvec3 resolveColor(Settings& settings, const std::string& path);

/// Calls `load` with the source, a file or a built-in, that the texture key at `path` names. Notes it
/// among the inputs, and puts the key, and `owner` if given, before a refusal.
void withTextureSource(Settings& settings, Preset& preset, const std::string& path, const std::string& owner,
                       const std::function<void(const std::string&)>& load);

/// The material of a plane or terrain.
SharedMaterial resolveMaterial(Settings& settings, Preset& preset);

/// In the order of kFaceNames. Faces that ask for the same material share it.
std::array<SharedMaterial, 6> resolveFaceMaterials(Settings& settings, Preset& preset);

}  // namespace meshkiln
