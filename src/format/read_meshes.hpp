#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>

#include "mesh/mesh.hpp"

namespace meshkiln {

struct ReadSink {
  /// Takes triangles, lines or points in world space, never none. Every index is in range, every value
  /// is finite and every submesh has a material. A zero normal means that this vertex has none.
  /// An OBJ texture whose file is missing has no bytes. A glTF node named "*-colonly" is marked as a
  /// collider, and has a material like any other.
  std::function<void(const Mesh&)> mesh;
  /// Takes one line, without the file's name, for each kind of fault. Optional.
  std::function<void(const std::string&)> problem{};
  /// Takes numbers that add up to the positions that the file stores. The meshes can hold more, because
  /// an OBJ position is repeated for each normal and UV that it is used with. Optional.
  std::function<void(std::uint64_t)> storedVertices{};
};

/// Hands over each mesh of anyone's file in turn, leaving out faulty faces, and then the problems.
/// Throws an InputError only if the file cannot be opened or held, or its extension is unknown.
void readMeshes(const std::filesystem::path& path, const ReadSink& sink);

}  // namespace meshkiln
