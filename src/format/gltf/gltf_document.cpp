#include "format/gltf/gltf_document.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <map>
#include <numeric>
#include <sstream>
#include <stdexcept>
#include <tuple>

#include "base/bytes.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "format/safe_names.hpp"
#include "format/texture_files.hpp"

// What is added to the document here must also be counted in glb_json_bound.cpp.

namespace meshkiln {
namespace {

using tinygltf::Model;

std::string serialised(const Model& model) {
  tinygltf::TinyGLTF library;
  library.SetImageWriter(nullptr, nullptr);  // Our images are encoded already.
  std::ostringstream text;
  text.exceptions(std::ios::badbit);  // Or a lack of memory would only cut the text short.
  library.WriteGltfSceneToStream(&model, text, /*prettyPrint=*/false, /*writeBinary=*/false);
  return std::move(text).str();
}

/// What lies between the first `open` and the last `close`.
std::string between(const std::string& text, char open, char close) {
  const std::size_t start = text.find(open) + 1;
  return text.substr(start, text.rfind(close) - start);
}

/// One top-level array. tinygltf's structs are many times the size of their text, so they are
/// serialised a batch at a time, in a model that holds nothing else.
template <typename Item>
class TextArray {
 public:
  TextArray(std::string_view key, std::vector<Item> Model::*member) : key_(key), member_(member) {}

  int size() const { return size_; }

  /// Returns the item's index.
  int add(Item item) {
    constexpr std::size_t kBatch = 64;
    if (pending_.size() == kBatch) serialisePending();
    pending_.push_back(std::move(item));
    return size_++;
  }

  /// Writes `,"key":[...]`, or nothing, since glTF forbids an empty array.
  void write(const ByteSink& sink) {
    if (size_ == 0) return;
    serialisePending();
    sink(fmt::format(R"(,"{}":)", key_));
    for (const std::string& batch : batches_) {
      sink(&batch == &batches_.front() ? "[" : ",");
      sink(batch);
    }
    sink("]");
  }

 private:
  void serialisePending() {
    Model model;
    model.*member_ = std::exchange(pending_, {});
    batches_.push_back(between(serialised(model), '[', ']'));
  }

  std::string_view key_;
  std::vector<Item> Model::*member_;
  std::vector<Item> pending_;
  std::vector<std::string> batches_;
  int size_ = 0;
};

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
  Builder(std::string generator, PlaceTexture placeTexture)
      : generator_(std::move(generator)), placeTexture_(std::move(placeTexture)) {}

  std::uint64_t bufferBytes() const { return bufferBytes_; }

  std::vector<BufferBlock> addNode(const Mesh& mesh, const Bounds& bounds) {
    tinygltf::Node node;
    node.name = jsonName(mesh.name);
    node.mesh = addMesh(mesh, bounds);
    if (mesh.offset != glm::dvec3(0)) node.translation = numbersOf(mesh.offset);
    nodes_.add(std::move(node));
    return std::exchange(newBlocks_, {});
  }

  void writeAfterBuffers(const ByteSink& sink) {
    Model model;
    model.asset.generator = jsonName(generator_);
    model.defaultScene = 0;
    std::vector<int>& roots = model.scenes.emplace_back().nodes;
    roots.resize(nodes_.size());
    std::iota(roots.begin(), roots.end(), 0);
    sink(",");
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
      const Material& material = *submesh.material;
      primitive.material = indexOnce(materialNames_, material.name,
                                     [&] { return addMaterial(material, textureOn(mesh, material)); });
      entry.primitives.push_back(primitive);
    }
    return meshes_.add(std::move(entry));
  }

  std::map<std::string, int> addAttributes(const Mesh& mesh, const Bounds& bounds) {
    std::map<std::string, int> attributes;
    const auto add = [&](const char* name, const tinygltf::Accessor& accessor, const BufferBlock& block) {
      if (accessor.count > 0) attributes[name] = addAccessor(accessor, block, TINYGLTF_TARGET_ARRAY_BUFFER);
    };
    constexpr int kFloat = TINYGLTF_COMPONENT_TYPE_FLOAT;
    auto positions = accessorOf(TINYGLTF_TYPE_VEC3, kFloat, mesh.positions.size());
    positions.minValues = numbersOf(bounds.low);
    positions.maxValues = numbersOf(bounds.high);
    auto colors = accessorOf(TINYGLTF_TYPE_VEC4, TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, mesh.colors.size());
    colors.normalized = true;
    add("POSITION", positions, bytesOf(mesh.positions));
    add("NORMAL", accessorOf(TINYGLTF_TYPE_VEC3, kFloat, mesh.normals.size()), bytesOf(mesh.normals));
    add("TEXCOORD_0", accessorOf(TINYGLTF_TYPE_VEC2, kFloat, mesh.uvs.size()), bytesOf(mesh.uvs));
    add("COLOR_0", colors, ShortColors{mesh.colors});
    return attributes;
  }

  int addIndices(const Mesh& mesh, const Submesh& submesh) {
    constexpr std::size_t kRestartIndex = 65535;  // Reserved, so the last vertex must lie below it.
    const auto indices = std::span(mesh.indices).subspan(submesh.first, submesh.count);
    const bool fits = mesh.positions.size() <= kRestartIndex;
    const int type = fits ? TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT : TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT;
    return addAccessor(accessorOf(TINYGLTF_TYPE_SCALAR, type, indices.size()),
                       fits ? BufferBlock(ShortIndices{indices}) : BufferBlock(bytesOf(indices)),
                       TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER);
  }

  /// Each accessor has a view of its own: tinygltf would overflow an accessor's offset past 2 GiB.
  int addAccessor(tinygltf::Accessor accessor, const BufferBlock& block, int target) {
    accessor.bufferView = addView(block, target);
    return accessors_.add(std::move(accessor));
  }

  int addView(const BufferBlock& block, int target = 0) {
    tinygltf::BufferView view;
    view.buffer = 0;
    view.byteOffset = bufferBytes_;
    view.byteLength = storedBytes(block);
    view.target = target;
    bufferBytes_ += paddedToFour(view.byteLength);
    newBlocks_.push_back(block);
    return views_.add(std::move(view));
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
      image.bufferView = addView(std::string_view(texture.bytes));
    }
    tinygltf::Texture entry;
    entry.source = images_.add(std::move(image));
    entry.sampler =
        indexOnce(samplerKinds_, texture.repeats, [&] { return samplers_.add(samplerOf(texture)); });
    return textures_.add(std::move(entry));
  }

  std::string generator_;
  PlaceTexture placeTexture_;
  std::uint64_t bufferBytes_ = 0;
  std::vector<BufferBlock> newBlocks_;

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
  TextArray<tinygltf::BufferView> views_{"bufferViews", &Model::bufferViews};
};

GltfDocument::GltfDocument(std::string generator, PlaceTexture placeTexture)
    : builder_(std::make_unique<Builder>(std::move(generator), std::move(placeTexture))) {}

GltfDocument::~GltfDocument() = default;

std::vector<BufferBlock> GltfDocument::add(const Mesh& mesh, const Bounds& bounds) {
  return builder_->addNode(mesh, bounds);
}

std::uint64_t GltfDocument::bufferBytes() const {
  return builder_->bufferBytes();
}

void GltfDocument::writeAfterBuffers(const ByteSink& sink) {
  builder_->writeAfterBuffers(sink);
}

}  // namespace meshkiln
