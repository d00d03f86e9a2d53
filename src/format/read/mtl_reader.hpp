#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>

#include "format/read_meshes.hpp"

namespace meshkiln {

/// The materials, by name, of an OBJ file in `folder`. Each of `libraries` is one file name or several.
/// Files that are missing are passed over: an OBJ often travels without them.
std::map<std::string, SharedMaterial> readMaterialLibraries(const std::filesystem::path& folder,
                                                            std::span<const std::string> libraries,
                                                            const ReadSink& sink);

}  // namespace meshkiln
