#pragma once

// The steps of `openScene`.

#include "build/scene/scene.hpp"

namespace meshkiln {

/// `heightmap` is null for noise.
Lattice latticeOf(const Config& config, const Heightmap* heightmap);

/// All but the paint. Adds the heightmap's files to `inputs`.
Terrain openTerrain(const Config& config, InstructionSet instructions, Workers& workers, const Warn& warn,
                    std::vector<Input>& inputs);

/// One for each of the config's, with its texture. Those that look alike are shared, and the others' names
/// differ.
std::vector<SharedMaterial> loadMaterials(const Config& config);

/// The layers' materials, where they have some, are variants of `base`.
Paint loadPaint(const PaintConfig& config, const Terrain& terrain, const Material& base);

}  // namespace meshkiln
