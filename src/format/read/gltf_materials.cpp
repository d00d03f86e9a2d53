#include "format/read/gltf_materials.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "base/portable_math.hpp"
#include "format/read/readers.hpp"

namespace meshkiln {
namespace {

constexpr Fault kBrokenTexture{"texture cannot be found", "textures cannot be found"};

/// Cosine and sine by their series, since the C library's differ between platforms.
glm::dvec2 directionOf(double radians) {
  const double angle = std::remainder(radians, 2 * std::numbers::pi);
  glm::dvec2 sum(0);
  glm::dvec2 term(1, 0);
  for (int power = 1; power < 30; ++power) {
    sum += term;
    term = glm::dvec2(-term.y, term.x) * (angle / power);
  }
  return sum;
}

double numberOr(const tinygltf::Value& value, double absent) {
  return value.IsNumber() ? value.GetNumberAsDouble() : absent;
}

glm::dvec2 pairOr(const tinygltf::Value& value, double absent) {
  if (value.ArrayLen() != 2) return glm::dvec2(absent);
  return {numberOr(value.Get(0), absent), numberOr(value.Get(1), absent)};
}

void readUvMapping(const tinygltf::TextureInfo& info, GltfMaterial& result) {
  result.uvSet = info.texCoord;
  const auto found = info.extensions.find("KHR_texture_transform");
  if (found == info.extensions.end() || !found->second.IsObject()) return;
  const tinygltf::Value& transform = found->second;
  const glm::dvec2 turn = directionOf(numberOr(transform.Get("rotation"), 0));
  const glm::dvec2 scale = pairOr(transform.Get("scale"), 1);
  result.uvTransform = glm::dmat3x2(glm::dvec2(turn.x, -turn.y) * scale.x,
                                    glm::dvec2(turn.y, turn.x) * scale.y, pairOr(transform.Get("offset"), 0));
  if (transform.Get("texCoord").IsInt()) result.uvSet = transform.Get("texCoord").GetNumberAsInt();
}

}  // namespace

const GltfMaterial& GltfMaterials::at(int material) {
  if (!materials_.contains(material)) {
    materials_[material] = convert(material == -1 ? tinygltf::Material()
                                                  : itemOf(file_.model().materials, material, "material"));
    if (materials_[material].material->texture) textured_.push_back(material);
  }
  return materials_[material];
}

void GltfMaterials::endMesh() {
  for (const int material : textured_) materials_.erase(material);
  textured_.clear();
  textures_.endMesh();
}

GltfMaterial GltfMaterials::convert(const tinygltf::Material& source) {
  const auto unit = [](double value) { return std::clamp(value, 0.0, 1.0); };
  const tinygltf::PbrMetallicRoughness& pbr = source.pbrMetallicRoughness;
  Material material{
      .name = source.name, .roughness = unit(pbr.roughnessFactor), .metallic = unit(pbr.metallicFactor)};
  if (pbr.baseColorFactor.size() == 4) {
    for (int i = 0; i < 3; ++i) material.color[i] = linearToSrgb(unit(pbr.baseColorFactor[i]));
  }
  GltfMaterial result;
  readUvMapping(pbr.baseColorTexture, result);
  try {
    if (pbr.baseColorTexture.index != -1) material.texture = textureAt(pbr.baseColorTexture.index);
  } catch (const Unreadable& error) {
    faults_.add(kBrokenTexture,
                [&] { return fmt::format("material {}, {}", excerpt(source.name), error.what()); });
  }
  result.material = std::make_shared<const Material>(std::move(material));
  return result;
}

std::shared_ptr<const Texture> GltfMaterials::textureAt(int index) {
  const tinygltf::Model& model = file_.model();
  const tinygltf::Texture& source = itemOf(model.textures, index, "texture");
  if (source.source == -1) return nullptr;  // Only an extension names its image.
  const tinygltf::Sampler sampler =
      source.sampler == -1 ? tinygltf::Sampler() : itemOf(model.samplers, source.sampler, "sampler");
  const bool repeats = sampler.wrapS != TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE ||
                       sampler.wrapT != TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE;
  const GltfFile::Extent image = file_.image(source.source);
  return textures_.get({image.file, image.memory, image.offset, image.length, repeats},
                       [&](bool /*isFirstTime*/) {
                         return textureOf(file_.imageName(source.source), file_.read(image), repeats);
                       });
}

}  // namespace meshkiln
