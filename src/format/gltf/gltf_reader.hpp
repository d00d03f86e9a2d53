#pragma once

#include "format/read_faults.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

/// Reads glTF or GLB, whichever the content is: one mesh for each node of the default scene that has
/// one, or, without a scene, for each mesh. Skins and morph targets are not applied.
void readGltf(const std::filesystem::path& path, const ReadSink& sink, Faults& faults);

}  // namespace meshkiln
