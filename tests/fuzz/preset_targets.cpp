// A preset file, and the keys that --set and flags give. Either is refused, or gives valid meshes.

#include <algorithm>
#include <sstream>

#include "config/built_ins.hpp"
#include "fuzz/jobs.hpp"
#include "fuzz/mutators.hpp"

namespace meshkiln::fuzz {
namespace {

constexpr std::array kOutputs{"out/m.glb", "out/", "out/m.obj", "out/m.ply", "out/m.stl", "out/m.gltf"};
constexpr std::array kTypes{ShapeType::Terrain, ShapeType::Plane, ShapeType::Cube};

/// Small terrains that between them use every feature.
constexpr std::array kTerrains{
    R"({"samples": 7, "chunk": 4, "noise": {"scale": 3, "warp": 1}, "falloff": true})",
    R"({"samples": [9, 6], "chunk": 5, "maxError": 0.5, "lods": [2, 8], "collider": {"maxError": 3}})",
    R"({"samples": 8, "chunk": 5, "base": 2, "maxTriangles": 200, "noise": {"type": "random"}})",
    R"({"heightmap": {"path": "voids.r32"}, "chunk": 4, "shading": "flat", "base": 1})",
    R"({"heightmap": {"path": "voids.r32"}, "maxError": 2, "output": {"compress": "meshopt"}})",
    R"({"heightmap": {"path": "grey.pgm"}, "samples": 9, "curve": [[0, 0], [0.5, 0.1], [1, 1]]})",
    R"({"samples": 6, "textureSize": 8, "layers": [{"texture": "tile.png"}, {"slope": [5, 60]}, {}]})",
    R"({"samples": 6, "paint": "submesh", "layers": [{"tint": "#123"}, {"startHeight": 0.5}, {}]})",
    "\xef\xbb\xbf{\"extends\": \"base.json\", // A comment.\r\n\"Samples\": 5, \"center\": FALSE,}",
};

Request requestOf(const Sample& sample) {
  saveInputs();
  Chooser choose(sample);
  Request request{choose.among(kTypes)};
  request.destination = destinationOf(choose.among(kOutputs));
  const int map = choose.below(32) - 1;
  if (request.type == ShapeType::Terrain && map >= 0 && map < std::ssize(kMapKindNames))
    request.maps = {{static_cast<MapRequest::Kind>(map), "map.png"}};
  return request;
}

std::string choicesOf(std::string_view type, std::size_t output) {
  const auto index =
      std::ranges::find(kTypes, type, [](ShapeType one) { return nameOf(one); }) - kTypes.begin();
  return {static_cast<char>(index), static_cast<char>(output), '\0'};
}

/// Generating one of these textures takes as long as hundreds of runs, and no input changes it.
bool isCostly(std::string_view document) {
  return document.find("builtin:") != std::string_view::npos;
}

void testPreset(const Sample& sample) {
  Request request = requestOf(sample);
  request.preset = "input.json";
  save(request.preset, sample.document);
  requireValidMeshes(request);
}

std::vector<Sample> presetSeeds() {
  std::vector<Sample> seeds;
  for (std::size_t output = 0; output < kOutputs.size(); ++output) {
    for (const char* terrain : kTerrains) seeds.push_back({choicesOf("terrain", output), terrain});
  }
  for (const BuiltIn& preset : builtIns()) {
    std::string text(preset.text);
    while (isCostly(text)) {
      const std::size_t start = text.find("builtin:");
      text.replace(start, text.find('"', start) - start, "tile.png");
    }
    seeds.push_back({choicesOf(preset.field("type"), seeds.size()), text});
  }
  return seeds;
}

/// Each line is KEY=VALUE, as --set takes it, or --KEY=VALUE, as that key's flag would.
void testSet(const Sample& sample) {
  Request request = requestOf(sample);
  if (!sample.companion.empty()) save(request.preset = "input.json", sample.companion);
  std::istringstream lines(sample.document);
  for (std::string line; std::getline(lines, line);) {
    line.resize(std::min(line.size(), line.find('\0')));  // No argument can hold one.
    const bool asFlag = line.starts_with("--");
    if (line.empty()) continue;
    request.overrides.push_back(overrideOf(line.substr(asFlag ? 2 : 0)));
    request.overrides.back().fromSet = !asFlag;
  }
  requireValidMeshes(request);
}

std::vector<Sample> setSeeds() {
  std::vector<Sample> seeds;
  for (std::size_t output = 0; output < kOutputs.size(); ++output) {
    for (const char* terrain : kTerrains) seeds.push_back({choicesOf("terrain", output), "seed=7", terrain});
    seeds.push_back({choicesOf("terrain", output), "--samples=5,6\nlayers=[{},{}]\nlayers[1].tint=#abc"});
    seeds.push_back({choicesOf("plane", output), "--size=2,3\nresolution=[3,4]\nchunk=3\noutput.up=z"});
    seeds.push_back({choicesOf("cube", output), "extends=base.json\nfaces.top.color=#f00\nresolution=4"});
  }
  return seeds;
}

}  // namespace

const FuzzTarget kPresetTarget{"preset", 3, testPreset, presetSeeds, mutatePreset};
const FuzzTarget kSetTarget{"set", 3, testSet, setSeeds, mutateAssignments};

}  // namespace meshkiln::fuzz
