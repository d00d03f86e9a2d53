#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "mesh/mesh.hpp"

namespace meshkiln {

/// A glTF mesh counts once for each node that shows it. Faces that could not be read do not count.
struct Inspection {
  std::string path;
  std::uint64_t meshes = 0;
  std::uint64_t vertices = 0;   // As stored: those that submeshes share count once.
  std::uint64_t triangles = 0;  // A polygon counts as its triangles; lines and points as none.
  Bounds bounds;                // In world space; empty if there is no mesh.
  /// Some triangle has an area, and, with equal positions welded across the file, each edge is run as often
  /// one way as the other. Between nodes with different translations, equal means within a float's rounding.
  /// Colliders count only if there is nothing else. An open mesh is no problem.
  bool watertight = false;
  std::vector<std::string> problems;  // One line for each kind, with a count and the first place.
};

/// Reports on anyone's mesh file. A corrupt or truncated one has problems; one that is absent or has an
/// unknown extension throws an InputError.
Inspection inspect(const std::filesystem::path& path);

}  // namespace meshkiln
