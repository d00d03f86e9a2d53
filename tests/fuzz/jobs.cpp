#include "fuzz/jobs.hpp"

#include <algorithm>
#include <cmath>

#include "fuzz/target.hpp"
#include "image/png_writer.hpp"
#include "mesh/chunk_plan.hpp"
#include "tools/inspect.hpp"
#include "tools/verify.hpp"

namespace meshkiln::fuzz {
namespace {

constexpr std::uint64_t kMaxSmallSamples = 400;
constexpr std::uint64_t kMaxSmallMeshes = 24;
constexpr std::uint64_t kMaxSmallTexels = 2048;

bool isSmall(const Preset& preset) {
  const ChunkPlan plan(preset.sheets, preset.chunkSide);
  const std::uint64_t side = preset.terrain && preset.terrain->paint ? preset.terrain->paint->textureSize : 0;
  return plan.count() * preset.levels() <= kMaxSmallMeshes && plan.total().samples <= kMaxSmallSamples &&
         plan.count() * side * side <= kMaxSmallTexels;
}

void shrink(const Preset& preset, Request& request) {
  request.overrides.push_back(preset.terrain ? Override{"samples", "7"} : Override{"resolution", "2"});
  if (preset.terrain && preset.terrain->paints(Paint::Kind::Texture))
    request.overrides.push_back({"textureSize", "8"});
}

/// Checked before anything is written.
void requireConfined(const Preset& preset) {
  require(preset.name.find('/') == std::string::npos, "a name is no path", preset.name);
  for (const Input& input : preset.inputs) require(isInSandbox(input.path), "the sandbox holds", input.key);
  require(std::ranges::all_of(preset.presetFiles, isInSandbox), "the sandbox holds", "extends");
}

void requireNoFaults(const Preset& preset, Workers& workers) {
  const bool toFolder = preset.destination.kind == Destination::Kind::Folder;
  const auto context = [&](const std::string& fault) {
    return fmt::format("{}\n-o {}\n{}", fault, preset.destination.path.string(), preset.resolved);
  };
  const bool solid = preset.terrain && preset.terrain->detail.floor;
  int inspected = 0;
  for (const auto& entry : std::filesystem::directory_iterator(preset.destination.path.parent_path())) {
    if (entry.path().extension() != fmt::format(".{}", preset.format->extension)) continue;
    ++inspected;
    const Inspection report = inspect(entry.path());
    for (const std::string& fault : report.problems) require(false, "inspect finds no fault", context(fault));
    require(report.meshes > 0, "a file holds a mesh", context(report.path));
    if (solid && entry.path() == preset.destination.path)
      require(report.watertight, "a solid is watertight", context(report.path));
  }
  require(inspected > 0, "a run writes a mesh", context(""));
  if (!toFolder) return;
  for (const std::string& fault : verifyFolder(preset.destination.path, workers).faults)
    require(false, "verify finds no fault", context(fault));
}

}  // namespace

Destination destinationOf(const std::string& output) {
  return {output.ends_with('/') ? Destination::Kind::Folder : Destination::Kind::File, output};
}

void build(std::string_view preset, const std::string& output, const std::optional<Shard>& shard) {
  save("m.json", preset);
  Workers workers(1);
  const Warn ignore = [](const std::string&) {};
  run(loadPreset({{}, "m.json", {}, destinationOf(output)}, workers, ignore),
      {.warn = ignore, .shard = shard}, workers);
}

void saveInputs() {
  static const SavedFiles inputs = [] {
    std::string grey = "P2 6 5 999\n";
    for (int i = 0; i < 30; ++i) grey += fmt::format("{} ", i * i * 37 % 11 * 99);
    std::array<float, 49> heights{};
    for (int i = 0; i < 49; ++i) heights[i] = i % 5 == 0 || i < 9 ? NAN : static_cast<float>(i * i % 23 - 4);
    Image tile({4, 4, 3});
    for (int i = 0; i < 48; ++i) tile.bytes[i] = static_cast<std::uint8_t>(i * 53);
    return SavedFiles{{"grey.pgm", grey},
                      {"voids.r32", {reinterpret_cast<const char*>(heights.data()), sizeof heights}},
                      {"tile.png", encodePng(tile)},
                      {"base.json", R"({"chunk": 4, "material": {"texture": "tile.png"}})"}};
  }();
  for (const auto& [path, bytes] : inputs) save(path, bytes);
}

void requireValidMeshes(Request request) {
  Workers workers(1);
  bool warnedOfRounding = false;
  const Warn warn = [&](const std::string& message) {
    warnedOfRounding |= message.find(" of the spacing; ") != std::string::npos;
  };
  Preset preset = loadPreset(request, workers, warn);
  if (!isSmall(preset)) {
    shrink(preset, request);
    warnedOfRounding = false;
    preset = loadPreset(request, workers, warn);
    if (!isSmall(preset)) return;
  }
  requireConfined(preset);
  std::filesystem::create_directories(preset.destination.path.parent_path());
  run(preset, {.warn = warn}, workers);
  if (warnedOfRounding) return;
  try {
    requireNoFaults(preset, workers);
  } catch (const InputError& refusal) {
    require(false, "what was written can be read", refusal.what());
  }
}

}  // namespace meshkiln::fuzz
