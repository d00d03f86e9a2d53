#include <map>

#include "base/portable_math.hpp"
#include "base/text.hpp"
#include "build/scene/steps.hpp"
#include "paint/texture_source.hpp"

namespace meshkiln {
namespace {

/// Calls `load` on the texture's source, and puts its key before a refusal.
template <typename Load>
auto loadNamingKey(const TextureConfig& texture, Load load) {
  try {
    return load(texture.source);
  } catch (const InputError& error) {
    throw InputError("{}: {}", texture.place, error.what());
  }
}

/// The one of `known` that has these bytes, or else a new one under a name of its own.
std::shared_ptr<const Texture> sharedTexture(Texture texture,
                                             std::vector<std::shared_ptr<const Texture>>& known) {
  for (const auto& other : known) {
    if (other->bytes == texture.bytes) return other;
  }
  // Some file systems ignore letter case.
  const auto hasName = [&](const auto& other) { return lowerCase(other->name) == lowerCase(texture.name); };
  while (std::ranges::any_of(known, hasName)) texture.name += "_";
  return known.emplace_back(std::make_shared<Texture>(std::move(texture)));
}

/// Likewise for a material. `known` holds the results for the config's earlier materials.
SharedMaterial sharedMaterial(const Config& config, Material material,
                              const std::vector<SharedMaterial>& known) {
  const MaterialConfig& asked = config.materials[known.size()];
  for (std::size_t index = 0; index < known.size(); ++index) {
    const Material& other = *known[index];
    const bool sameName = asked.isNamed ? other.name == material.name : !config.materials[index].isNamed;
    if (sameName && other.color == material.color && other.roughness == material.roughness &&
        other.metallic == material.metallic && other.texture == material.texture) {
      return known[index];
    }
  }
  while (
      std::ranges::any_of(known, [&](const SharedMaterial& other) { return other->name == material.name; })) {
    if (asked.isNamed) {
      throw InputError("{}: a different material is already called \"{}\"; rename one, or make them equal",
                       config.place(asked.key + ".name"), material.name);
    }
    material.name += "_";
  }
  return std::make_shared<Material>(std::move(material));
}

}  // namespace

std::vector<SharedMaterial> loadMaterials(const Config& config) {
  std::vector<std::shared_ptr<const Texture>> textures;
  std::vector<SharedMaterial> materials;
  for (const MaterialConfig& asked : config.materials) {
    Material material = asked.material;
    if (asked.texture) {
      Texture texture = loadNamingKey(*asked.texture, loadTexture);
      // It covers the ground once, so repeating would only blend each edge with the opposite one.
      texture.repeats = config.type() == ShapeType::Cube;
      material.texture = sharedTexture(std::move(texture), textures);
    }
    materials.push_back(sharedMaterial(config, std::move(material), materials));
  }
  return materials;
}

Paint loadPaint(const PaintConfig& config, const Terrain& terrain, const Material& base) {
  // Layers that name one source share its image, and so its mipmaps.
  std::map<std::string, std::shared_ptr<const Image>> images;
  std::vector<Layer> layers;
  for (const auto& [layer, texture] : config.layers) {
    layers.push_back(layer);
    if (!texture) continue;
    std::shared_ptr<const Image>& image = images[texture->source];
    if (!image) image = std::make_shared<Image>(loadNamingKey(*texture, loadTextureImage));
    layers.back().texture = image;
  }
  const HeightRange range{terrain.shaping.low, terrain.shaping.high, terrain.shaping.exaggeration};
  Paint paint{std::make_shared<Painter>(layers, terrain.lattice, range), config.kind, config.textureSize};
  for (std::size_t layer = 0; config.kind == PaintKind::Submesh && layer < layers.size(); ++layer) {
    Material own = base;
    own.name = layers[layer].name;
    const glm::dvec3 color = paint.painter->layerColor(layer);
    for (int i = 0; i < 3; ++i)
      own.color[i] = linearToSrgb(srgbToLinear(own.color[i]) * srgbToLinear(color[i]));
    paint.materials.push_back(std::make_shared<Material>(std::move(own)));
  }
  return paint;
}

}  // namespace meshkiln
