#pragma once

#include <glm/mat4x4.hpp>

#include "format/gltf/read_gltf_materials.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

struct GltfContext {
  GltfFile& file;
  GltfMaterials& materials;
  const ReadSink& sink;
  Faults& faults;
};

/// Gives the sink all the primitives of `mesh` that can be read, joined and placed by `toWorld`.
void readGltfMesh(const GltfContext& context, const tinygltf::Mesh& mesh, const std::string& name,
                  const glm::dmat4& toWorld, const std::optional<PhysicsMaterial>& collider);

}  // namespace meshkiln
