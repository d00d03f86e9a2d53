#pragma once

#include <glm/mat3x2.hpp>
#include <map>
#include <tuple>

#include "format/read/gltf_file.hpp"
#include "mesh/material.hpp"

namespace meshkiln {

/// A material, and the UVs that its texture uses.
struct GltfMaterial {
  SharedMaterial material;
  int uvSet = 0;
  glm::mat3x2 uvTransform{1};
};

/// Converts each material and texture once.
class GltfMaterials {
 public:
  GltfMaterials(GltfFile& file, Faults& faults) : file_(file), faults_(faults) {}

  /// -1 is glTF's default material. Throws Unreadable if there is no such material.
  const GltfMaterial& at(int material);

 private:
  GltfMaterial convert(const tinygltf::Material& source);
  std::shared_ptr<const Texture> textureAt(int index);

  GltfFile& file_;
  Faults& faults_;
  std::map<int, GltfMaterial> materials_;
  std::map<std::tuple<const char*, std::size_t, bool>, std::shared_ptr<const Texture>> textures_;
};

}  // namespace meshkiln
