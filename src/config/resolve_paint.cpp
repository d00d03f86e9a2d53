#include <algorithm>
#include <map>

#include "config/resolve.hpp"
#include "paint/texture_source.hpp"

namespace meshkiln {
namespace {

std::string layerPath(std::size_t index) {
  return joinPath("layers", std::to_string(index));
}

/// Where the layer lies. The first covers everything, so there only the defaults pass without a warning.
void resolveReach(Settings& settings, std::size_t index, Layer& layer) {
  const std::string path = layerPath(index);
  layer.startHeight = settings.number(path + ".startHeight");
  layer.blendStrength = settings.number(path + ".blendStrength");
  layer.slope = settings.axes(path + ".slope");
  if (layer.slope.x > layer.slope.y) {
    throw InputError("{}: runs backwards; write [{:g}, {:g}]", settings.place(path + ".slope"), layer.slope.y,
                     layer.slope.x);
  }
  if (index > 0) return;
  for (const auto& [key, limits] : {std::pair{".startHeight", layer.startHeight > 0},
                                    {".blendStrength", layer.blendStrength > 0},
                                    {".slope", layer.slope != Layer().slope}}) {
    settings.resolve(path + key);
    if (limits) settings.dismiss(path + key, "because the first layer covers everything");
  }
}

/// Layers that name one source share its image, and so its mip maps.
using Images = std::map<std::string, std::shared_ptr<const Image>>;

Layer resolveLayer(Settings& settings, Preset& preset, std::size_t index, Images& images) {
  const std::string path = layerPath(index);
  const bool textured = settings.given(path + ".texture");
  Layer layer;
  layer.name = settings.readIf<std::string>(path + ".name").value_or(fmt::format("layer_{}", index));
  resolveReach(settings, index, layer);
  layer.tintStrength = settings.readIf<double>(path + ".tintStrength").value_or(textured ? 0 : 1);
  settings.resolve(path + ".tintStrength", layer.tintStrength);
  if (layer.tintStrength > 0) layer.tint = resolveColor(settings, path + ".tint");
  if (!textured) return layer;
  const std::string owner = settings.given(path + ".name") ? fmt::format("layer \"{}\"", layer.name) : "";
  withTextureSource(settings, preset, path + ".texture", owner, [&](const std::string& source) {
    if (!images.contains(source)) images[source] = std::make_shared<Image>(loadTextureImage(source));
    layer.texture = images[source];
  });
  layer.textureScale = settings.number(path + ".textureScale");
  // Such a texture still chooses the default paint.
  if (layer.tintStrength == 1) {
    for (const char* key : {".texture", ".textureScale"}) settings.dismiss(path + key);
  }
  return layer;
}

void checkPaintFits(const Settings& settings, const Preset& preset, Paint::Kind kind) {
  if (kind == Paint::Kind::Vertex) return;
  const auto refuse = [&](std::string_view lack, std::string_view remedy) {
    throw InputError("{}: painting by {} needs {}; set paint to vertex, or {}",
                     settings.place(settings.given("paint") ? "paint" : "layers"),
                     kind == Paint::Kind::Texture ? "texture" : "submesh", lack, remedy);
  };
  if (!holdsMaterials(preset)) {
    if (preset.format->holdsMaterials)
      refuse("a second file, and a stream has none", "give -o a file's name");
    refuse(fmt::format("materials, which {} cannot hold", preset.format->extension),
           "write obj, gltf or glb");
  }
  if (!hasFaces(preset.style.topology)) refuse("faces", "topology to triangles");
  if (kind == Paint::Kind::Texture && !preset.style.uvs) refuse("UVs", "output.uvs to true");
}

Paint::Kind resolveKind(Settings& settings, const Preset& preset, std::span<const Layer> layers) {
  if (settings.given("paint")) return settings.choice<Paint::Kind>("paint");
  const bool textured =
      std::any_of(layers.begin(), layers.end(), [](const Layer& one) { return one.texture != nullptr; });
  const bool baked = textured && hasFaces(preset.style.topology) &&
                     (preset.format == nullptr || preset.format->holdsMaterials);
  if (preset.format != nullptr) settings.resolve("paint", std::string(baked ? "texture" : "vertex"));
  return baked ? Paint::Kind::Texture : Paint::Kind::Vertex;
}

/// Each names a material.
void checkNamesDiffer(const Settings& settings, const std::vector<std::string>& names) {
  for (auto name = names.begin(); name != names.end(); ++name) {
    if (std::find(names.begin(), name, *name) == name) continue;
    throw InputError("{}: an earlier layer is also called \"{}\"; rename one",
                     settings.place(layerPath(name - names.begin())), *name);
  }
}

bool showsLayers(const MapRequest& map) {
  return map.kind == MapRequest::Kind::Color || map.kind == MapRequest::Kind::Splat;
}

void dismissLooks(Settings& settings, std::size_t layers) {
  for (std::size_t index = 0; index < layers; ++index) {
    for (const char* key : {".tint", ".tintStrength", ".texture", ".textureScale"})
      settings.dismiss(layerPath(index) + key, "on a splat map");
  }
}

}  // namespace

std::vector<std::string> resolvePaint(Settings& settings, Preset& preset) {
  const auto map = std::find_if(preset.maps.begin(), preset.maps.end(), showsLayers);
  const bool onMap = map != preset.maps.end();
  const bool onMesh = preset.format != nullptr ? preset.format->holdsColors : preset.maps.empty();
  if (onMap && !settings.given("layers")) {
    throw InputError("--map {}: the terrain has no layers to show; add layers to the preset",
                     map->path.string());
  }
  if (preset.format != nullptr && !onMesh) {
    const std::string why = fmt::format("because {} holds no colours", preset.format->extension);
    for (const char* key : {"layers", "paint", "textureSize"}) settings.dismiss(key, why);
  }
  if (!settings.given("layers") || !(onMap || onMesh)) return {};

  Images images;
  std::vector<Layer> layers;
  std::vector<std::string> names;
  for (int index = 0; index < settings.items("layers"); ++index) {
    names.push_back(layers.emplace_back(resolveLayer(settings, preset, index, images)).name);
  }
  Terrain& terrain = *preset.terrain;
  const HeightRange range{terrain.shaping.low, terrain.shaping.high, terrain.shaping.exaggeration};
  Paint& paint = terrain.paint.emplace(Paint{std::make_shared<Painter>(layers, terrain.lattice, range)});
  if (!onMesh && !preset.makesMap(MapRequest::Kind::Color)) dismissLooks(settings, layers.size());
  if (!onMesh) return names;

  paint.kind = resolveKind(settings, preset, layers);
  checkPaintFits(settings, preset, *paint.kind);
  if (paint.kind == Paint::Kind::Texture) paint.textureSize = settings.integer("textureSize");
  if (paint.kind != Paint::Kind::Submesh) return names;
  checkNamesDiffer(settings, names);
  for (std::size_t index = 0; index < layers.size() && !onMap; ++index)
    settings.dismiss(layerPath(index) + ".textureScale");
  return names;
}

}  // namespace meshkiln
