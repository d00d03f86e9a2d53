#include "format/read_parts.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/machine.hpp"
#include "base/read_file.hpp"
#include "base/text.hpp"

namespace meshkiln {

ObjectMeshes::ObjectMeshes(const std::string& name) {
  meshes_[1].topology = Topology::Lines;
  meshes_[2].topology = Topology::Points;
  for (Mesh& mesh : meshes_) mesh.name = name;
}

Mesh& ObjectMeshes::of(Topology topology) {
  return *std::ranges::find(meshes_, hasFaces(topology) ? Topology::Triangles : topology, &Mesh::topology);
}

void ObjectMeshes::handOver(const ReadSink& sink) const {
  for (const Mesh& mesh : meshes_) {
    if (!mesh.indices.empty()) sink.mesh(mesh);
  }
}

void closeSubmesh(Mesh& mesh, const SharedMaterial& material) {
  Submesh* last = mesh.submeshes.empty() ? nullptr : &mesh.submeshes.back();
  const std::size_t first = last != nullptr ? last->first + last->count : 0;
  const std::size_t count = mesh.indices.size() - first;
  if (last != nullptr && last->material == material) {
    last->count += count;
  } else if (count > 0) {
    mesh.submeshes.push_back({material, first, count});
  }
}

std::string readWhole(const std::filesystem::path& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  std::string bytes;
  if (!error) {
    if (size > memoryCeiling()) {
      throw InputError("{}: its {} cannot fit in memory; use a smaller file", printable(path.string()),
                       byteSize(static_cast<double>(size)));
    }
    bytes.reserve(size);
  }
  readInPieces(path, [&](std::string_view piece) { bytes += piece; });
  return bytes;
}

std::optional<std::string> readCompanion(const std::filesystem::path& path) {
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(path, ignored)) return std::nullopt;
  try {
    return readWhole(path);
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::shared_ptr<const Texture> textureOf(std::string name, std::string bytes, bool repeats) {
  const char* extension = bytes.starts_with("\xFF\xD8") ? "jpg" : "png";
  return std::make_shared<const Texture>(Texture{std::move(name), extension, std::move(bytes), repeats});
}

}  // namespace meshkiln
