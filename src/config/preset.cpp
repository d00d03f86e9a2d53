#include "config/preset.hpp"

#include "base/portable_math.hpp"
#include "config/resolve.hpp"
#include "config/sources.hpp"
#include "mesh/cube.hpp"

namespace meshkiln {
namespace {

/// The keys that shape a mesh and no map.
constexpr std::array kMeshKeys{"shading",     "topology", "chunk",    "material",     "output", "paint",
                               "textureSize", "collider", "maxError", "maxTriangles", "lods",   "base"};

/// A pair's second number is both Y and Z here.
std::array<Axis, 3> resolveAxes(Settings& settings) {
  const glm::dvec3 size = settings.axes("size");
  const glm::dvec3 cells = settings.axes("resolution");
  const bool centered = settings.isOn("center");
  const auto axis = [&](int i) { return Axis{static_cast<int>(cells[i]), size[i] / cells[i], centered}; };
  return {axis(0), axis(1), axis(2)};
}

void resolveCube(Settings& settings, Preset& preset) {
  const auto uv = preset.style.uvs ? settings.choice<Cube::Uv>("uv") : Cube::Uv::Face;
  preset.sheets = facesOf({resolveAxes(settings), uv, resolveFaceMaterials(settings, preset)});
}

void resolvePlane(Settings& settings, Preset& preset) {
  const auto axes = resolveAxes(settings);
  preset.sheets = {groundSheet({axes[0], axes[2]}, resolveMaterial(settings, preset))};
}

void resolvePaintedTerrain(Settings& settings, Preset& preset, const Surveying& surveying, const Warn& warn) {
  resolveTerrain(settings, preset, surveying, warn);
  const std::vector<std::string> layerNames = resolvePaint(settings, preset);
  Terrain& terrain = *preset.terrain;
  const SharedMaterial material = resolveMaterial(settings, preset);
  preset.sheets = {groundSheet(terrain.lattice, material)};
  if (!terrain.paints(Paint::Kind::Submesh)) return;
  settings.dismiss("material.name", "because the layers name the materials");
  for (std::size_t layer = 0; layer < layerNames.size(); ++layer) {
    Material own = *material;
    own.name = layerNames[layer];
    const glm::dvec3 color = terrain.paint->painter->layerColor(layer);
    for (int i = 0; i < 3; ++i)
      own.color[i] = linearToSrgb(srgbToLinear(own.color[i]) * srgbToLinear(color[i]));
    terrain.paint->materials.push_back(std::make_shared<Material>(std::move(own)));
  }
}

std::string sizePlaceOf(const Settings& settings) {
  if (settings.type() != ShapeType::Terrain) return settings.place("resolution");
  for (const char* key : {"samples", "size", "heightmap"}) {
    if (settings.given(key)) return settings.place(key);
  }
  return "samples";
}

int resolveChunkSide(Settings& settings, bool flat) {
  if (const auto side = settings.readIf<double>("chunk")) return static_cast<int>(*side);
  if (settings.text("chunk") == "none") return kUnlimitedChunkSide;
  return flat ? kFlatChunkSide : kSmoothChunkSide;
}

bool makesMapsOnly(const Preset& preset) {
  return preset.destination.kind == Destination::Kind::None && !preset.maps.empty();
}

void dismissMeshKeys(Settings& settings, Preset& preset) {
  for (const char* key : kMeshKeys) settings.dismiss(key, "without -o");
  if (!preset.terrain->paint) settings.dismiss("layers", "on this map");
  // Only a texture tells one place from another.
  bool textured = false;
  for (int layer = 0; preset.makesMap(MapRequest::Kind::Color) && layer < settings.items("layers"); ++layer)
    textured = textured || settings.given(fmt::format("layers.{}.texture", layer));
  if (!textured) settings.dismiss("center", "without -o");
  settings.forgetUnreadOfBuiltIns();
  preset.style = {};
}

/// A preset's own name labels it whatever the output; one that is given for this run is meant to be seen.
void warnOfUnseenName(const Settings& settings, const Request& request, const Preset& preset,
                      const Warn& warn) {
  if (!settings.sourceOf("name")->commandLine || request.reported) return;
  // Formats without materials have no named parts either.
  const bool unnamed = preset.format != nullptr && !preset.format->holdsMaterials &&
                       preset.destination.kind != Destination::Kind::Folder;
  if (!unnamed && !makesMapsOnly(preset)) return;
  warn(fmt::format(
      "{}: has no effect {}; remove it", settings.place("name"),
      unnamed ? fmt::format("because one {} file holds no names", preset.format->extension) : "without -o"));
}

void record(const Settings& settings, Preset& preset) {
  preset.resolved = settings.resolvedText(Settings::Paths::Absolute);
  preset.recorded = settings.resolvedText(Settings::Paths::BaseNames);
}

Preset resolve(Settings& settings, const Request& request, const Surveying& surveying, const Warn& warn) {
  Preset preset;
  preset.name = settings.text("name");
  preset.destination = request.destination;
  preset.maps = request.maps;
  preset.presetFiles = settings.presetFiles;
  resolveOutput(settings, preset);
  if (settings.type() == ShapeType::Plane) resolvePlane(settings, preset);
  if (settings.type() == ShapeType::Cube) resolveCube(settings, preset);
  if (settings.type() == ShapeType::Terrain) resolvePaintedTerrain(settings, preset, surveying, warn);
  if (preset.terrain) resolveDetail(settings, preset);
  preset.collider = resolveCollider(settings, preset, request.reported);
  resolveScale(settings, preset, warn);
  preset.chunkSide = resolveChunkSide(settings, preset.style.flat);
  if (makesMapsOnly(preset)) dismissMeshKeys(settings, preset);
  preset.sizePlace = sizePlaceOf(settings);
  preset.chunkPlace = settings.place("chunk");
  record(settings, preset);
  settings.warnOfUnread(warn);
  return preset;
}

Preset withTrueRange(Settings settings, Preset preset, Workers& workers) {
  Terrain& terrain = *preset.terrain;
  terrain.heightmap->survey(workers);
  terrain.shaping = resolveShaping(settings, terrain.heightmap.get());
  record(settings, preset);
  return preset;
}

}  // namespace

Preset loadPreset(const Request& request, Workers& workers, const Warn& warn) {
  Settings settings = gatherSettings(request, warn);
  Preset preset = resolve(settings, request, {workers, request.mayPutOffSurvey}, warn);
  warnOfUnseenName(settings, request, preset, warn);
  if (const auto map = preset.terrain ? preset.terrain->heightmap : nullptr;
      map && map->isElevation() && !map->facts()) {
    preset.surveyed = [settings, preset](Workers& later) { return withTrueRange(settings, preset, later); };
  }
  return preset;
}

PresetDraft::PresetDraft(const Request& request, const Warn& warn)
    : settings_(std::make_shared<Settings>(gatherSettings(request, warn))) {}

ShapeType PresetDraft::type() const {
  return settings_->type();
}

std::string PresetDraft::name() const {
  return std::get<std::string>(settings_->peek("name"));
}

std::string PresetDraft::extension() const {
  return settings_->given("output.format") ? std::get<std::string>(settings_->peek("output.format")) : "glb";
}

bool PresetDraft::hasColliderFile() const {
  return settings_->peek("collider") == Value(true) &&
         std::get<std::string>(settings_->peek("collider.style")) == "file";
}

Preset PresetDraft::finish(const Request& request, Workers& workers, const Warn& warn) const {
  Settings settings = *settings_;
  for (const Override& given : request.overrides) applyOverride(given, settings, warn);
  return resolve(settings, request, {workers}, warn);
}

}  // namespace meshkiln
