#include "preset/preset.hpp"

#include "mesh/cube.hpp"
#include "preset/resolve.hpp"
#include "preset/sources.hpp"

namespace meshkiln {
namespace {

/// A pair's second number is both Y and Z here.
std::array<Axis, 3> resolveAxes(Settings& settings) {
  const glm::dvec3 size = settings.axes("size");
  const glm::dvec3 cells = settings.axes("resolution");
  const bool centered = settings.isOn("center");
  const auto axis = [&](int i) { return Axis{static_cast<int>(cells[i]), size[i] / cells[i], centered}; };
  return {axis(0), axis(1), axis(2)};
}

bool holdsMaterials(const Preset& preset) {
  return preset.destination.kind != Destination::Kind::Stream || preset.format->embedsMaterials;
}

SharedMaterial unwrittenMaterial(const Preset& preset) {
  return std::make_shared<Material>(Material{preset.name});
}

Cube resolveCube(Settings& settings, const Preset& preset) {
  Cube cube{resolveAxes(settings), preset.style.uvs ? settings.choice<Cube::Uv>("uv") : Cube::Uv::Face, {}};
  cube.materials.fill(unwrittenMaterial(preset));
  if (holdsMaterials(preset)) cube.materials = resolveFaceMaterials(settings, preset.name);
  return cube;
}

void resolveShape(Settings& settings, Preset& preset) {
  preset.sizePlace = settings.place("resolution");
  if (settings.type() == ShapeType::Cube) {
    preset.sheets = facesOf(resolveCube(settings, preset));
    return;
  }
  Lattice lattice;
  if (settings.type() == ShapeType::Terrain) {
    preset.terrain = resolveTerrain(settings);
    preset.sizePlace =
        settings.place(settings.given("samples") || !settings.given("size") ? "samples" : "size");
    lattice = preset.terrain->lattice;
  } else {
    const auto axes = resolveAxes(settings);
    lattice = {axes[0], axes[2]};
  }
  preset.sheets = {groundSheet(lattice, holdsMaterials(preset) ? std::make_shared<Material>(resolveMaterial(
                                                                     settings, "material", preset.name))
                                                               : unwrittenMaterial(preset))};
}

int resolveChunkSide(Settings& settings, bool flat) {
  if (const auto side = settings.readIf<double>("chunk")) return static_cast<int>(*side);
  if (settings.text("chunk") == "none") return kUnlimitedChunkSide;
  return flat ? kFlatChunkSide : kSmoothChunkSide;
}

}  // namespace

Preset loadPreset(const Request& request, const Warn& warn) {
  Settings settings = gatherSettings(request, warn);
  Preset preset;
  preset.name = settings.text("name");
  preset.destination = request.destination;
  resolveOutput(settings, preset);
  resolveShape(settings, preset);
  resolveScale(settings, preset, warn);
  preset.chunkSide = resolveChunkSide(settings, preset.style.flat);
  preset.chunkPlace = settings.place("chunk");
  preset.resolved = settings.resolvedText();
  settings.warnOfUnread(warn);
  return preset;
}

}  // namespace meshkiln
