#include "format/gltf/gltf_document.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <tuple>
#include <type_traits>
#include <utility>

#include "base/bytes.hpp"
#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "format/gltf/meshopt_codec.hpp"
#include "format/safe_names.hpp"
#include "format/texture_files.hpp"
#include "format/writers.hpp"

namespace meshkiln {
namespace {

/// Members are written in the order in which they are set. Indices and glTF's codes are `int`, and counts
/// and sizes are unsigned: `widen` tells them apart by that.
using OrderedJson = nlohmann::ordered_json;

// glTF's codes, which are OpenGL's.
constexpr int kByte = 5120, kUnsignedShort = 5123, kUnsignedInt = 5125, kFloat = 5126;
constexpr int kPointsMode = 0, kLinesMode = 1, kTrianglesMode = 4;
constexpr int kArrayBuffer = 34962, kElementArrayBuffer = 34963;
constexpr int kLinear = 9729, kLinearMipmapLinear = 9987, kRepeat = 10497, kClampToEdge = 33071;

OrderedJson arrayOf(const glm::dvec3& vector) {
  return {vector.x, vector.y, vector.z};
}

void setName(OrderedJson& item, std::string_view name) {
  if (!name.empty()) item["name"] = validUtf8(name, '_');
}

/// Gives a view the next `bytes` of a buffer, of which `used` are taken.
void setRange(OrderedJson& view, int buffer, std::uint64_t& used, std::uint64_t bytes) {
  view["buffer"] = buffer;
  view["byteLength"] = bytes;
  if (used > 0) view["byteOffset"] = used;
  used += paddedToFour(bytes);
}

/// The index under `key`; `add` makes it the first time.
template <typename Key, typename Add>
int indexOnce(std::map<Key, int>& indices, const Key& key, Add add) {
  const auto found = indices.find(key);
  return found != indices.end() ? found->second : indices.emplace(key, add()).first->second;
}

}  // namespace

class GltfDocument::Builder {
 public:
  Builder(const WriterContext& context, PlaceTexture placeTexture)
      : workers_(context.workers),
        generator_(context.generator),
        compress_(context.compress),
        placeTexture_(std::move(placeTexture)) {}

  std::uint64_t bufferBytes() const { return bufferBytes_; }

  void expectLevel(int level) const {
    if (level != nextLevel_) throw std::logic_error("a mesh's levels of detail did not follow it in order");
  }

  std::vector<BufferBlock> addNode(const Mesh& mesh, const Bounds& bounds) {
    OrderedJson node;
    if (mesh.level == 0) {
      roots_.push_back(nodes_.size);
      coarserLevels_ = mesh.coarserLevels;
      for (int level = 1; level <= coarserLevels_; ++level)
        node["extensions"]["MSFT_lod"]["ids"].push_back(nodes_.size + level);
      hasLevels_ |= coarserLevels_ > 0;
    }
    nextLevel_ = mesh.level < coarserLevels_ ? mesh.level + 1 : 0;
    if (mesh.collider) {
      node["extras"]["friction"] = mesh.collider->friction;
      node["extras"]["restitution"] = mesh.collider->restitution;
    }
    node["mesh"] = addMesh(mesh, bounds);
    setName(node, mesh.name);
    if (mesh.offset != glm::dvec3(0)) node["translation"] = arrayOf(mesh.offset);
    append(nodes_, std::move(node));
    return placeViews();
  }

  void writeRest(const ByteSink& sink) const {
    sink(fmt::format(R"("byteLength":{}}})", textOf(bufferBytes_)));
    if (fallbackBytes_ > 0) {
      OrderedJson fallback;
      fallback["byteLength"] = fallbackBytes_;
      fallback["extensions"][kMeshoptExtension]["fallback"] = true;
      sink("," + textOf(std::move(fallback)));
    }
    sink("]");

    OrderedJson root;
    root["asset"]["generator"] = validUtf8(generator_, '_');
    root["asset"]["version"] = "2.0";
    for (const char* list : {"extensionsRequired", "extensionsUsed"}) {
      if (compress_) root[list].push_back(kMeshoptExtension);
      if (quantised_) root[list].push_back("KHR_mesh_quantization");
    }
    if (hasLevels_) root["extensionsUsed"].push_back("MSFT_lod");
    root["scene"] = 0;
    root["scenes"][0]["nodes"] = roots_;
    for (auto& [key, value] : root.get_ref<OrderedJson::object_t&>())
      sink(fmt::format(R"(,"{}":{})", key, textOf(std::move(value))));

    for (const ItemList* list :
         {&nodes_, &meshes_, &materials_, &textures_, &samplers_, &images_, &accessors_, &views_}) {
      if (list->size == 0) continue;  // glTF forbids an empty array.
      sink(fmt::format(R"(,"{}":[)", list->key));
      for (const std::string& piece : list->pieces) sink(piece);
      sink("]");
    }
    sink("}");
  }

  /// Describes a mesh and a material that use every option, with the longest names and numbers, and
  /// multiplies what each adds to the text. Spoils this builder.
  std::uint64_t measureWorstCase(const FileOutline& outline) {
    const std::string name(outline.longestName, '\x01');  // JSON spells this byte with six.
    const Texture texture{name, "jpg", "any bytes"};
    const auto material = std::make_shared<const Material>(Material{name, glm::dvec3(0.5), 0.5, 0.5});
    Mesh mesh;
    mesh.name = name;
    mesh.offset = glm::dvec3(1);
    mesh.positions = mesh.normals = mesh.colors = std::vector(3, glm::vec3(1));
    mesh.uvs.resize(3, glm::vec2(1));
    mesh.indices = {0, 1, 2};
    mesh.submeshes.resize(outline.submeshes, {material, 0, 3});
    mesh.coarserLevels = 1;
    mesh.collider.emplace();

    const std::uint64_t materials = outline.materials + (outline.materialPerMesh ? outline.meshes : 0);
    const auto length = [&] {
      placeViews();
      std::uint64_t bytes = kOpening.size();
      writeRest([&](std::string_view piece) { bytes += piece.size(); });
      return bytes;
    };
    // No array is longer than that of the views, and no GLB could list a billion of those.
    const std::uint64_t views = outline.meshes * (kMaxAttributes + outline.submeshes) + materials;
    limits_ = {static_cast<int>(std::min<std::uint64_t>(views, 999'999'999)),
               kMaxGlbBytes * (compress_ ? kBestMeshoptRatio : 1)};
    for (const bool repeats : {false, true}) samplerFor(repeats);
    bufferBytes_ = 4;  // An offset of 0 would be left out.
    if (compress_) fallbackBytes_ = 4;
    materialNames_[name] = addMaterial(*material, &texture);
    addNode(mesh, boundsOf(mesh.positions));
    const std::uint64_t withOneOfEach = length();
    addNode(mesh, boundsOf(mesh.positions));
    const std::uint64_t perMesh = length() - withOneOfEach;
    textureNames_.clear();
    addMaterial(*material, &texture);
    const std::uint64_t perMaterial = length() - perMesh - withOneOfEach;
    return withOneOfEach - perMesh - perMaterial + outline.meshes * perMesh + materials * perMaterial;
  }

 private:
  static constexpr std::uint64_t kMaxAttributes = 4;

  /// A top-level array. Its items are kept as text, which takes a fraction of the memory of their trees.
  struct ItemList {
    std::string_view key;
    int size = 0;
    std::vector<std::string> pieces{};  // Several, so that growing never copies all of the text.
  };

  struct NumberLimits {
    int index = 0;
    std::uint64_t size = 0;
  };

  /// Replaces every number with the longest that could stand in its place.
  static void widen(OrderedJson& value, const NumberLimits& limits) {
    if (value.is_structured()) {
      for (OrderedJson& inner : value) widen(inner, limits);
    } else if (value.is_number_float()) {
      value = -std::numeric_limits<double>::min();  // A sign, 17 digits and an exponent of three.
    } else if (value.is_number_unsigned()) {
      value = limits.size;
    } else if (value.is_number_integer()) {
      value = std::max(value.get<int>(), limits.index);
    }
  }

  std::string textOf(OrderedJson value) const {
    if (limits_) widen(value, *limits_);
    return value.dump();
  }

  /// Returns the item's index.
  int append(ItemList& list, OrderedJson item) const {
    constexpr std::size_t kPieceBytes = 16384;
    const std::string text = textOf(std::move(item));
    if (list.pieces.empty()) list.pieces.emplace_back();  // It grows, since most files need little.
    if (list.pieces.back().size() + text.size() >= kPieceBytes)
      list.pieces.emplace_back().reserve(kPieceBytes);
    list.pieces.back().append(list.size > 0 ? "," : "").append(text);
    return list.size++;
  }

  int addMesh(const Mesh& mesh, const Bounds& bounds) {
    if (mesh.topology == Topology::Quads) throw std::logic_error("glTF holds no quads");
    const OrderedJson attributes = addAttributes(mesh, bounds);
    OrderedJson entry;
    setName(entry, mesh.name);
    for (const Submesh& submesh : mesh.submeshes) {
      OrderedJson& primitive = entry["primitives"].emplace_back();
      primitive["attributes"] = attributes;
      const auto newIndices = [&] { return addIndices(mesh, submesh); };
      if (mesh.pattern) {
        const auto& [columns, rows, topology, flat] = *mesh.pattern;
        primitive["indices"] = indexOnce(patterns_, {columns, rows, topology, flat}, newIndices);
      } else {
        primitive["indices"] = newIndices();
      }
      if (const Material* material = submesh.material.get()) {
        primitive["material"] = indexOnce(materialNames_, material->name,
                                          [&] { return addMaterial(*material, textureOn(mesh, *material)); });
      }
      primitive["mode"] = hasFaces(mesh.topology)            ? kTrianglesMode
                          : mesh.topology == Topology::Lines ? kLinesMode
                                                             : kPointsMode;
    }
    return append(meshes_, std::move(entry));
  }

  OrderedJson addAttributes(const Mesh& mesh, const Bounds& bounds) {
    std::map<std::string_view, int> accessors;
    const auto add = [&](std::string_view name, const BufferBlock& block, int componentType,
                         const char* type) {
      if (storedBytes(block) == 0) return;
      accessors[name] = addAccessor({block, ViewUse::Vertices, mesh.positions.size()}, componentType, type,
                                    name == "POSITION" ? &bounds : nullptr);
    };
    add("POSITION", bytesOf(mesh.positions), kFloat, "VEC3");
    if (compress_) {
      add("NORMAL", OctahedralNormals{mesh.normals}, kByte, "VEC3");
      quantised_ |= !mesh.normals.empty();
    } else {
      add("NORMAL", bytesOf(mesh.normals), kFloat, "VEC3");
    }
    add("TEXCOORD_0", bytesOf(mesh.uvs), kFloat, "VEC2");
    add("COLOR_0", ShortColors{mesh.colors}, kUnsignedShort, "VEC4");
    OrderedJson attributes;
    for (const auto& [name, accessor] : accessors) attributes[name] = accessor;
    return attributes;
  }

  int addIndices(const Mesh& mesh, const Submesh& submesh) {
    constexpr std::size_t kRestartIndex = 65535;  // Reserved, so the last vertex must lie below it.
    const auto indices = std::span(mesh.indices).subspan(submesh.first, submesh.count);
    const ViewUse use = hasFaces(mesh.topology) ? ViewUse::Triangles : ViewUse::OtherIndices;
    if (mesh.positions.size() > kRestartIndex)
      return addAccessor({bytesOf(indices), use, indices.size(), indices}, kUnsignedInt, "SCALAR");
    const ShortIndices block{indices, indices.size() == mesh.indices.size() ? mesh.pattern : std::nullopt};
    return addAccessor({block, use, indices.size(), indices}, kUnsignedShort, "SCALAR");
  }

  /// Each accessor has a view of its own, which meshopt can then compress by itself.
  int addAccessor(const BufferView& view, int componentType, const char* type,
                  const Bounds* bounds = nullptr) {
    OrderedJson accessor;
    accessor["bufferView"] = addView(view);
    accessor["componentType"] = componentType;
    accessor["count"] = view.count;
    if (bounds != nullptr) {
      accessor["max"] = arrayOf(bounds->high);
      accessor["min"] = arrayOf(bounds->low);
    }
    if (view.use == ViewUse::Vertices && componentType != kFloat) accessor["normalized"] = true;
    accessor["type"] = type;
    return append(accessors_, std::move(accessor));
  }

  int addMaterial(const Material& material, const Texture* texture) {
    // A factor of 1 is glTF's default. The sRGB curve gives 1 only within its rounding.
    const auto isOne = [](double factor) { return std::abs(factor - 1) < 1e-12; };
    const glm::dvec3 color{srgbToLinear(material.color.r), srgbToLinear(material.color.g),
                           srgbToLinear(material.color.b)};
    OrderedJson surface;
    if (!isOne(color.r) || !isOne(color.g) || !isOne(color.b))
      surface["baseColorFactor"] = {color.r, color.g, color.b, 1.0};
    if (texture != nullptr) {
      surface["baseColorTexture"]["index"] =
          indexOnce(textureNames_, texture->name, [&] { return addTexture(*texture); });
    }
    if (!isOne(material.metallic)) surface["metallicFactor"] = material.metallic;
    if (!isOne(material.roughness)) surface["roughnessFactor"] = material.roughness;
    OrderedJson entry = OrderedJson::object();
    setName(entry, material.name);
    if (!surface.empty()) entry["pbrMetallicRoughness"] = std::move(surface);
    return append(materials_, std::move(entry));
  }

  int addTexture(const Texture& texture) {
    OrderedJson image;
    if (!placeTexture_) {
      image["bufferView"] = addView({std::string_view(texture.bytes), ViewUse::Image});
      image["mimeType"] = texture.extension == "png" ? "image/png" : "image/jpeg";
    }
    setName(image, texture.name);
    if (placeTexture_) image["uri"] = uriOf(placeTexture_(texture));
    OrderedJson entry;
    entry["sampler"] = samplerFor(texture.repeats);
    entry["source"] = append(images_, std::move(image));
    return append(textures_, std::move(entry));
  }

  int samplerFor(bool repeats) {
    const int wrap = repeats ? kRepeat : kClampToEdge;
    return indexOnce(samplerWraps_, wrap, [&] {
      OrderedJson sampler;
      sampler["magFilter"] = kLinear;
      sampler["minFilter"] = kLinearMipmapLinear;
      sampler["wrapS"] = wrap;
      sampler["wrapT"] = wrap;
      return append(samplers_, std::move(sampler));
    });
  }

  /// A node's views wait for `placeViews`, so that they can be compressed in parallel.
  int addView(const BufferView& view) {
    newViews_.push_back(view);
    return views_.size + static_cast<int>(newViews_.size()) - 1;
  }

  /// Lays the new views out in buffer 0, and returns their blocks. A compressed view unpacks into
  /// buffer 1, the fallback, which is stored nowhere.
  std::vector<BufferBlock> placeViews() {
    encoded_.assign(newViews_.size(), {});
    if (compress_) compressViews(newViews_, encoded_, workers_);
    std::vector<BufferBlock> blocks;
    for (std::size_t i = 0; i < newViews_.size(); ++i) {
      const auto& [block, use, count, indices] = newViews_[i];
      const std::uint64_t bytes = storedBytes(block);
      const bool compressed = !encoded_[i].empty();
      const int stride = compressed ? static_cast<int>(bytes / count) : 0;
      OrderedJson view;
      setRange(view, compressed ? 1 : 0, compressed ? fallbackBytes_ : bufferBytes_, bytes);
      if (compressed && use == ViewUse::Vertices) view["byteStride"] = stride;
      if (use != ViewUse::Image)
        view["target"] = use == ViewUse::Vertices ? kArrayBuffer : kElementArrayBuffer;
      if (compressed) {
        OrderedJson& meshopt = view["extensions"][kMeshoptExtension];
        setRange(meshopt, 0, bufferBytes_, encoded_[i].size());
        meshopt["byteStride"] = stride;
        meshopt["count"] = count;
        meshopt["mode"] = use == ViewUse::Vertices    ? "ATTRIBUTES"
                          : use == ViewUse::Triangles ? "TRIANGLES"
                                                      : "INDICES";
        if (std::holds_alternative<OctahedralNormals>(block)) meshopt["filter"] = "OCTAHEDRAL";
      }
      append(views_, std::move(view));
      blocks.push_back(compressed ? BufferBlock(std::string_view(encoded_[i])) : block);
    }
    newViews_.clear();
    return blocks;
  }

  Workers& workers_;
  std::string generator_;
  bool compress_;
  PlaceTexture placeTexture_;
  std::optional<NumberLimits> limits_;  // Set only to measure the worst case.

  ItemList nodes_{"nodes"}, meshes_{"meshes"}, materials_{"materials"}, textures_{"textures"};
  ItemList samplers_{"samplers"}, images_{"images"}, accessors_{"accessors"}, views_{"bufferViews"};
  std::vector<int> roots_;
  int coarserLevels_ = 0;  // Those of the last root.
  int nextLevel_ = 0;
  bool hasLevels_ = false;
  bool quantised_ = false;

  // The items that meshes share. A pattern is a tuple here since clang-tidy 14 trips over a defaulted <=>.
  std::map<std::tuple<int, int, Topology, bool>, int> patterns_;
  std::map<std::string, int> materialNames_;
  std::map<std::string, int> textureNames_;
  std::map<int, int> samplerWraps_;

  std::uint64_t bufferBytes_ = 0;
  std::uint64_t fallbackBytes_ = 0;
  std::vector<BufferView> newViews_;
  std::vector<std::string> encoded_;  // For each of the last node's views; empty if it is not compressed.
};

GltfDocument::GltfDocument(const WriterContext& context, PlaceTexture placeTexture)
    : builder_(std::make_unique<Builder>(context, std::move(placeTexture))) {}

GltfDocument::~GltfDocument() = default;

std::vector<BufferBlock> GltfDocument::add(const Mesh& mesh, const Bounds& bounds) {
  builder_->expectLevel(mesh.level);
  return builder_->addNode(mesh, bounds);
}

std::uint64_t GltfDocument::bufferBytes() const {
  return builder_->bufferBytes();
}

void GltfDocument::writeRest(const ByteSink& sink) const {
  builder_->expectLevel(0);
  builder_->writeRest(sink);
}

std::uint64_t GltfDocument::maxGlbJsonBytes(const WriterContext& context) {
  // The files of a folder nearly all have one outline, and measuring takes longer than writing a small one.
  const FileOutline& outline = context.outline;
  const std::tuple key(outline.meshes, outline.submeshes, outline.longestName, outline.materials,
                       outline.materialPerMesh, context.compress, context.generator);
  thread_local std::remove_const_t<decltype(key)> lastKey;
  thread_local std::uint64_t lastBytes = 0;
  if (lastBytes == 0 || key != lastKey) {
    lastBytes = Builder(context, {}).measureWorstCase(outline);
    lastKey = key;
  }
  return lastBytes;
}

}  // namespace meshkiln
