#include <algorithm>
#include <cmath>

#include "config/resolve.hpp"

namespace meshkiln {
namespace {

void checkTopology(const Settings& settings, const Preset& preset, const char* key) {
  if (preset.style.topology == Topology::Triangles) return;
  throw InputError("{}: needs triangles, not {}; remove it, or set topology to triangles",
                   settings.place(key), std::get<std::string>(settings.peek("topology")));
}

std::vector<double> resolveLods(Settings& settings, const Preset& preset, double finest) {
  std::vector<double> lods = settings.readIf<Numbers>("lods").value_or(Numbers());
  if (lods.empty()) return lods;
  checkTopology(settings, preset, "lods");
  for (std::size_t level = 1; level <= lods.size(); ++level)
    checkLevelRises(settings.place("lods"), level, lods[level - 1], level == 1 ? finest : lods[level - 2]);
  if (preset.format != nullptr && !preset.format->holdsLevels &&
      preset.destination.kind != Destination::Kind::Folder) {
    throw InputError(
        "{}: one {} file cannot hold levels of detail; write gltf or glb, or a folder with -o DIR/",
        settings.place("lods"), preset.format->extension);
  }
  return lods;
}

double resolveFloor(Settings& settings, const Terrain& terrain) {
  const Shaping& shaping = terrain.shaping;
  const double low = shaping.exaggeration * std::min(shaping.low, shaping.high);
  const bool plugged = terrain.holeHeight && terrain.heightmap->mayHaveVoids();
  const double lowest = plugged ? std::min<double>(low, *terrain.holeHeight) : low;
  const double base = settings.number("base");
  // A few steps of a float, so that rounding and scaling cannot bring the floor up to the surface.
  const double least = low - lowest + std::abs(lowest) * 0x1p-21;
  if (base <= least) {
    throw InputError(
        "{}: {:g} puts the floor at or above the lowest {}; use {:.6g} or more", settings.place("base"), base,
        lowest < low ? "height, which is that of heightmap.holes" : "height, once both are rounded",
        least * 1.001);
  }
  return low - base;
}

}  // namespace

void checkLevelRises(const std::string& place, std::size_t level, double error, double finer) {
  if (error > finer) return;
  throw InputError(
      "{}: level {}'s error, {:g}, does not rise above level {}'s; use more than {:g}, such as {:g}", place,
      level, error, level - 1, finer, finer > 0 ? 2 * finer : 0.1);
}

void resolveDetail(Settings& settings, Preset& preset) {
  Detail& detail = preset.terrain->detail;
  for (const char* key : {"maxError", "maxTriangles", "base"}) {
    if (settings.given(key)) checkTopology(settings, preset, key);
  }
  detail.maxError = settings.readIf<double>("maxError");
  detail.maxTriangles = settings.readIf<double>("maxTriangles");
  if (detail.maxError && detail.maxTriangles) {
    throw InputError("{}: cannot go with {}; remove one, or set it to null", settings.place("maxTriangles"),
                     settings.place("maxError"));
  }
  detail.lods = resolveLods(settings, preset, detail.maxError.value_or(0));
  if (settings.given("base")) detail.floor = resolveFloor(settings, *preset.terrain);
  detail.budgetPlace = settings.place("maxTriangles");
  detail.lodsPlace = settings.place("lods");
}

std::optional<Collider> resolveCollider(Settings& settings, const Preset& preset, bool reported) {
  if (!settings.isOn("collider")) return std::nullopt;
  const Collider collider{{settings.number("collider.friction"), settings.number("collider.restitution")},
                          settings.readIf<double>("collider.maxError"),
                          settings.text("collider.style") == "file"};
  if (preset.format == nullptr) return collider;
  const Destination::Kind destination = preset.destination.kind;
  if (destination == Destination::Kind::Stream && (collider.ownFile || !preset.format->holdsLevels)) {
    throw InputError("{}: needs a second file, and a stream has none; give -o a file's name, or {}",
                     settings.place("collider"),
                     preset.format->holdsLevels ? "set collider.style to godot"
                                                : "write gltf or glb with collider.style godot");
  }
  if (!collider.ownFile && !preset.format->holdsLevels) {
    throw InputError("{}: {} has no nodes for Godot; write gltf or glb, or set collider.style to file",
                     settings.place("collider.style"), preset.format->extension);
  }
  if (!preset.format->holdsLevels && destination != Destination::Kind::Folder && !reported) {
    for (const char* key : {"collider.friction", "collider.restitution"}) settings.dismiss(key);
  }
  return collider;
}

}  // namespace meshkiln
