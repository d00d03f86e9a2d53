#include "format/gltf/gltf_document.hpp"

#include <tiny_gltf.h>

#include <map>
#include <stdexcept>
#include <tuple>

#include "base/bytes.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "format/gltf/gltf_text_array.hpp"
#include "format/gltf/gltf_views.hpp"
#include "format/safe_names.hpp"
#include "format/texture_files.hpp"

// What is added to the document here must also be counted in glb_json_bound.cpp.

namespace meshkiln {
namespace {

using tinygltf::Model;
using tinygltf::Value;

/// The index under `key`; `add` makes it the first time.
template <typename Key, typename Add>
int indexOnce(std::map<Key, int>& indices, const Key& key, Add add) {
  const auto found = indices.find(key);
  return found != indices.end() ? found->second : indices.emplace(key, add()).first->second;
}

/// Spelled out because clang-tidy 14 reports a false error wherever a defaulted <=> is used.
auto keyOf(const IndexPattern& pattern) {
  const auto& [columns, rows, topology, flat] = pattern;
  return std::tuple(columns, rows, topology, flat);
}

std::string jsonName(std::string_view name) {
  return validUtf8(name, '_');
}

std::vector<double> numbersOf(const glm::dvec3& vector) {
  return {vector.x, vector.y, vector.z};
}

int modeOf(Topology topology) {
  if (topology == Topology::Quads) throw std::logic_error("glTF holds no quads");
  if (topology == Topology::Triangles) return TINYGLTF_MODE_TRIANGLES;
  return topology == Topology::Lines ? TINYGLTF_MODE_LINE : TINYGLTF_MODE_POINTS;
}

tinygltf::Accessor accessorOf(int type, int componentType, std::size_t count) {
  tinygltf::Accessor accessor;
  accessor.type = type;
  accessor.componentType = componentType;
  accessor.count = count;
  return accessor;
}

/// Names the `count` nodes that follow node `finest`.
Value coarserLevelsOf(int finest, int count) {
  Value::Array ids;
  for (int level = 1; level <= count; ++level) ids.emplace_back(finest + level);
  return Value(Value::Object{{"ids", Value(std::move(ids))}});
}

Value extrasOf(const PhysicsMaterial& contact) {
  return Value(
      Value::Object{{"friction", Value(contact.friction)}, {"restitution", Value(contact.restitution)}});
}

tinygltf::Sampler samplerOf(const Texture& texture) {
  tinygltf::Sampler sampler;
  sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
  sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
  sampler.wrapS = texture.repeats ? TINYGLTF_TEXTURE_WRAP_REPEAT : TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  sampler.wrapT = sampler.wrapS;
  return sampler;
}

}  // namespace

class GltfDocument::Builder {
 public:
  Builder(const WriterContext& context, PlaceTexture placeTexture)
      : generator_(context.generator), placeTexture_(std::move(placeTexture)), views_(context) {}

  std::uint64_t bufferBytes() const { return views_.bufferBytes(); }

  std::vector<BufferBlock> addNode(const Mesh& mesh, const Bounds& bounds) {
    expectLevel(mesh.level);
    tinygltf::Node node;
    node.name = jsonName(mesh.name);
    node.mesh = addMesh(mesh, bounds);
    if (mesh.offset != glm::dvec3(0)) node.translation = numbersOf(mesh.offset);
    if (mesh.collider) node.extras = extrasOf(*mesh.collider);
    if (mesh.level == 0) {
      roots_.push_back(nodes_.size());
      coarserLevels_ = mesh.coarserLevels;
      if (coarserLevels_ > 0) node.extensions["MSFT_lod"] = coarserLevelsOf(nodes_.size(), coarserLevels_);
    }
    nextLevel_ = mesh.level < coarserLevels_ ? mesh.level + 1 : 0;
    nodes_.add(std::move(node));
    return views_.placeAdded();
  }

  void writeAfterFirstBuffer(const ByteSink& sink) {
    expectLevel(0);
    Model model;
    model.asset.generator = jsonName(generator_);
    if (views_.compressed()) model.extensionsRequired.emplace_back(kMeshoptExtension);
    if (quantised_) model.extensionsRequired.emplace_back("KHR_mesh_quantization");
    model.extensionsUsed = model.extensionsRequired;
    if (std::ssize(roots_) < nodes_.size()) model.extensionsUsed.emplace_back("MSFT_lod");
    model.defaultScene = 0;
    model.scenes.emplace_back().nodes = std::move(roots_);
    views_.writeFallbackBuffer(sink);
    sink("],");
    sink(between(serialised(model), '{', '}'));
    nodes_.write(sink);
    meshes_.write(sink);
    materials_.write(sink);
    textures_.write(sink);
    samplers_.write(sink);
    images_.write(sink);
    accessors_.write(sink);
    views_.write(sink);
    sink("}");
  }

 private:
  void expectLevel(int level) const {
    if (level != nextLevel_) throw std::logic_error("a mesh's levels of detail did not follow it in order");
  }

  int addMesh(const Mesh& mesh, const Bounds& bounds) {
    tinygltf::Mesh entry;
    entry.name = jsonName(mesh.name);
    tinygltf::Primitive primitive;
    primitive.mode = modeOf(mesh.topology);
    primitive.attributes = addAttributes(mesh, bounds);
    for (const Submesh& submesh : mesh.submeshes) {
      const auto newIndices = [&] { return addIndices(mesh, submesh); };
      primitive.indices =
          mesh.pattern ? indexOnce(patterns_, keyOf(*mesh.pattern), newIndices) : newIndices();
      primitive.material = submesh.material ? materialOn(mesh, *submesh.material) : -1;
      entry.primitives.push_back(primitive);
    }
    return meshes_.add(std::move(entry));
  }

  std::map<std::string, int> addAttributes(const Mesh& mesh, const Bounds& bounds) {
    std::map<std::string, int> attributes;
    const auto add = [&](const char* name, const tinygltf::Accessor& accessor, const BufferBlock& block) {
      if (accessor.count > 0)
        attributes[name] = addAccessor(accessor, {block, ViewUse::Vertices, accessor.count});
    };
    constexpr int kFloat = TINYGLTF_COMPONENT_TYPE_FLOAT;
    auto positions = accessorOf(TINYGLTF_TYPE_VEC3, kFloat, mesh.positions.size());
    positions.minValues = numbersOf(bounds.low);
    positions.maxValues = numbersOf(bounds.high);
    auto colors = accessorOf(TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, mesh.colors.size());
    colors.normalized = true;
    add("POSITION", positions, bytesOf(mesh.positions));
    if (views_.compressed() && !mesh.normals.empty()) {
      auto normals = accessorOf(TINYGLTF_TYPE_VEC3, TINYGLTF_COMPONENT_TYPE_BYTE, mesh.normals.size());
      normals.normalized = quantised_ = true;
      add("NORMAL", normals, OctahedralNormals{mesh.normals});
    } else {
      add("NORMAL", accessorOf(TINYGLTF_TYPE_VEC3, kFloat, mesh.normals.size()), bytesOf(mesh.normals));
    }
    add("TEXCOORD_0", accessorOf(TINYGLTF_TYPE_VEC2, kFloat, mesh.uvs.size()), bytesOf(mesh.uvs));
    add("COLOR_0", colors, ShortColors{mesh.colors});
    return attributes;
  }

  int addIndices(const Mesh& mesh, const Submesh& submesh) {
    constexpr std::size_t kRestartIndex = 65535;  // Reserved, so the last vertex must lie below it.
    const auto indices = std::span(mesh.indices).subspan(submesh.first, submesh.count);
    const bool fits = mesh.positions.size() <= kRestartIndex;
    const int type = fits ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    const BufferBlock block =
        fits ? BufferBlock(
                   ShortIndices{indices, indices.size() == mesh.indices.size() ? mesh.pattern : std::nullopt})
             : BufferBlock(bytesOf(indices));
    const ViewUse use = hasFaces(mesh.topology) ? ViewUse::Triangles : ViewUse::OtherIndices;
    return addAccessor(accessorOf(TINYGLTF_TYPE_SCALAR, type, indices.size()),
                       {block, use, indices.size(), indices});
  }

  /// Each accessor has a view of its own: tinygltf would overflow an accessor's offset past 2 GiB.
  int addAccessor(tinygltf::Accessor accessor, const ViewContent& content) {
    accessor.bufferView = views_.add(content);
    return accessors_.add(std::move(accessor));
  }

  int materialOn(const Mesh& mesh, const Material& material) {
    return indexOnce(materialNames_, material.name,
                     [&] { return addMaterial(material, textureOn(mesh, material)); });
  }

  int addMaterial(const Material& material, const Texture* texture) {
    tinygltf::Material entry;
    entry.name = jsonName(material.name);
    entry.emissiveFactor = {0, 0, 0};
    tinygltf::PbrMetallicRoughness& surface = entry.pbrMetallicRoughness;
    const glm::dvec3& color = material.color;
    surface.baseColorFactor = {srgbToLinear(color.r), srgbToLinear(color.g), srgbToLinear(color.b), 1};
    surface.metallicFactor = material.metallic;
    surface.roughnessFactor = material.roughness;
    if (texture != nullptr) {
      surface.baseColorTexture.index =
          indexOnce(textureNames_, texture->name, [&] { return addTexture(*texture); });
    }
    return materials_.add(std::move(entry));
  }

  int addTexture(const Texture& texture) {
    tinygltf::Image image;
    image.name = jsonName(texture.name);
    if (placeTexture_) {
      image.uri = uriOf(placeTexture_(texture));
    } else {
      image.mimeType = texture.extension == "png" ? "image/png" : "image/jpeg";
      image.bufferView = views_.add({std::string_view(texture.bytes), ViewUse::Image});
    }
    tinygltf::Texture entry;
    entry.source = images_.add(std::move(image));
    entry.sampler =
        indexOnce(samplerKinds_, texture.repeats, [&] { return samplers_.add(samplerOf(texture)); });
    return textures_.add(std::move(entry));
  }

  std::string generator_;
  PlaceTexture placeTexture_;
  bool quantised_ = false;
  std::vector<int> roots_;
  int coarserLevels_ = 0;  // Those of the last root.
  int nextLevel_ = 0;

  std::map<decltype(keyOf({})), int> patterns_;
  std::map<std::string, int> materialNames_;
  std::map<std::string, int> textureNames_;
  std::map<bool, int> samplerKinds_;

  TextArray<tinygltf::Node> nodes_{"nodes", &Model::nodes};
  TextArray<tinygltf::Mesh> meshes_{"meshes", &Model::meshes};
  TextArray<tinygltf::Material> materials_{"materials", &Model::materials};
  TextArray<tinygltf::Texture> textures_{"textures", &Model::textures};
  TextArray<tinygltf::Sampler> samplers_{"samplers", &Model::samplers};
  TextArray<tinygltf::Image> images_{"images", &Model::images};
  TextArray<tinygltf::Accessor> accessors_{"accessors", &Model::accessors};
  GltfViews views_;
};

GltfDocument::GltfDocument(const WriterContext& context, PlaceTexture placeTexture)
    : builder_(std::make_unique<Builder>(context, std::move(placeTexture))) {}

GltfDocument::~GltfDocument() = default;

std::vector<BufferBlock> GltfDocument::add(const Mesh& mesh, const Bounds& bounds) {
  return builder_->addNode(mesh, bounds);
}

std::uint64_t GltfDocument::bufferBytes() const {
  return builder_->bufferBytes();
}

void GltfDocument::writeAfterFirstBuffer(const ByteSink& sink) {
  builder_->writeAfterFirstBuffer(sink);
}

}  // namespace meshkiln
