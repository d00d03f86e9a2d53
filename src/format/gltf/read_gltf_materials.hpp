#pragma once

#include <glm/mat3x2.hpp>
#include <map>
#include <tuple>

#include "format/gltf/read_gltf_file.hpp"
#include "mesh/material.hpp"

namespace meshkiln {

/// A material, and how its texture is laid on a primitive.
struct GltfLook {
  SharedMaterial material;
  int uvSet = 0;
  glm::mat3x2 uvTransform{1};
};

/// Converts each material and texture once.
class GltfMaterials {
 public:
  GltfMaterials(GltfFile& file, Faults& faults) : file_(file), faults_(faults) {}

  /// -1 is glTF's default material. Throws Unreadable if there is no such material.
  const GltfLook& lookOf(int material);

 private:
  GltfLook convert(const tinygltf::Material& source);
  std::shared_ptr<const Texture> textureAt(int index);

  GltfFile& file_;
  Faults& faults_;
  std::map<int, GltfLook> looks_;
  std::map<std::tuple<const char*, std::size_t, bool>, std::shared_ptr<const Texture>> textures_;
};

}  // namespace meshkiln
