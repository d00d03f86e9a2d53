#include "format/gltf/gltf_reader.hpp"

#include <glm/gtc/quaternion.hpp>
#include <glm/gtc/type_ptr.hpp>

#include "format/gltf/read_gltf_mesh.hpp"

namespace meshkiln {
namespace {

constexpr Fault kEmptyMesh{"mesh has no primitives", "meshes have no primitives"};
constexpr Fault kBrokenNode{"node cannot be read", "nodes cannot be read"};

bool isGiven(const std::vector<double>& numbers, std::size_t size, std::string_view what) {
  if (!numbers.empty() && numbers.size() != size) throw Unreadable("its {} is not {} numbers", what, size);
  return !numbers.empty();
}

glm::dmat4 transformOf(const tinygltf::Node& node) {
  if (isGiven(node.matrix, 16, "matrix")) return glm::make_mat4(node.matrix.data());
  glm::dmat4 matrix(1);
  if (isGiven(node.rotation, 4, "rotation")) {
    const std::vector<double>& q = node.rotation;
    matrix = glm::mat4_cast(glm::normalize(glm::dquat(q[3], q[0], q[1], q[2])));
  }
  if (isGiven(node.scale, 3, "scale")) {
    for (int axis = 0; axis < 3; ++axis) matrix[axis] *= node.scale[axis];
  }
  if (isGiven(node.translation, 3, "translation")) matrix[3] = {glm::make_vec3(node.translation.data()), 1};
  return matrix;
}

/// Godot's convention.
std::optional<PhysicsMaterial> colliderOf(const tinygltf::Node& node) {
  if (!node.name.ends_with("-colonly")) return std::nullopt;
  const auto number = [&](const char* key) {
    return node.extras.Has(key) && node.extras.Get(key).IsNumber() ? node.extras.Get(key).GetNumberAsDouble()
                                                                   : 0;
  };
  return PhysicsMaterial{number("friction"), number("restitution")};
}

void readMeshAt(const GltfContext& context, int index, const tinygltf::Node& node,
                const glm::dmat4& toWorld) {
  const tinygltf::Mesh& mesh = itemOf(context.file.model().meshes, index, "mesh");
  if (mesh.primitives.empty()) context.faults.add(kEmptyMesh, [&] { return fmt::format("mesh {}", index); });
  const std::string& name = node.name.empty() ? mesh.name : node.name;
  readGltfMesh(context, mesh, name.empty() ? std::to_string(index) : name, toWorld, colliderOf(node));
}

void readScene(const GltfContext& context, const tinygltf::Scene& scene) {
  const std::vector<tinygltf::Node>& nodes = context.file.model().nodes;
  std::vector<bool> seen(nodes.size());
  // Nodes with their parents' transforms. No recursion, since the file decides the depth.
  std::vector<std::pair<int, glm::dmat4>> waiting;
  const auto await = [&](const std::vector<int>& children, const glm::dmat4& toWorld) {
    for (std::size_t i = children.size(); i-- > 0;) waiting.emplace_back(children[i], toWorld);
  };
  for (await(scene.nodes, glm::dmat4(1)); !waiting.empty();) {
    const int index = waiting.back().first;
    glm::dmat4 toWorld = waiting.back().second;
    waiting.pop_back();
    try {
      const tinygltf::Node& node = itemOf(nodes, index, "node");
      if (seen[index]) throw Unreadable("it is in a cycle or has two parents");
      seen[index] = true;
      toWorld *= transformOf(node);
      await(node.children, toWorld);
      if (node.mesh != -1) readMeshAt(context, node.mesh, node, toWorld);
    } catch (const Unreadable& error) {
      context.faults.add(kBrokenNode, [&] { return fmt::format("node {}, {}", index, error.what()); });
    }
  }
}

}  // namespace

void readGltf(const std::filesystem::path& path, const ReadSink& sink, Faults& faults) {
  GltfFile file(path, sink, faults);
  GltfMaterials materials(file, faults);
  const GltfContext context{file, materials, sink, faults};
  const tinygltf::Model& model = file.model();
  if (!model.scenes.empty()) {
    return readScene(context,
                     itemOf(model.scenes, model.defaultScene == -1 ? 0 : model.defaultScene, "scene"));
  }
  for (int mesh = 0; mesh < std::ssize(model.meshes); ++mesh) readMeshAt(context, mesh, {}, glm::dmat4(1));
}

}  // namespace meshkiln
