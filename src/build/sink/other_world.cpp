#include "build/sink/other_world.hpp"

#include <set>

#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// True if the preset file that the world is named after decides its heightmap, so that a change is an edit.
bool presetChoosesHeightmap(const Config& config) {
  const Source* const source = config.settings.sourceOf("heightmap.path");
  return !config.settings.ownFile.empty() && (source == nullptr || !source->commandLine);
}

/// Of the absolute path, which lasts if the folder moves, and of the path from the folder, which lasts if the
/// whole project does. Hashes, so that the file tells nothing of the user's folders.
std::array<std::string, 2> originHashes(const Config& config) {
  fs::path origin = config.settings.ownFile;
  if (!presetChoosesHeightmap(config))
    origin = config.terrain && config.terrain->heightmap ? config.terrain->heightmap->path : "";
  std::error_code ignored;
  return {hashOf(fs::weakly_canonical(fs::absolute(origin, ignored), ignored).native()),
          hashOf(fs::proximate(origin, config.output.destination.path, ignored).native())};
}

bool hasOtherHeightmap(const Config& config, const World& ours, const World& old,
                       const std::string& oldMark) {
  if (old.heightmap.empty() || old.hashes == ours.hashes) return false;
  if (oldMark.empty()) return !presetChoosesHeightmap(config) && old.heightmap != ours.heightmap;
  const auto [absolute, relative] = originHashes(config);
  return !oldMark.starts_with(absolute) && !oldMark.ends_with(relative);
}

/// One manifest for each count of shards: the shards of one run describe one world.
std::vector<fs::path> sampleOfShardManifests(const ManifestPlace& place) {
  std::vector<fs::path> manifests{place.path()};
  std::set<std::uint32_t> counts;
  std::error_code ignored;
  for (const auto& entry : fs::directory_iterator(place.folder, ignored)) {
    const auto shard = shardOfManifest(entry.path().filename());
    if (shard && shard->first == place.name && counts.insert(shard->second.count).second)
      manifests.push_back(entry.path());
  }
  return manifests;
}

}  // namespace

std::string originMark(const Config& config) {
  if (!config.terrain || !config.terrain->heightmap) return {};
  const auto [absolute, relative] = originHashes(config);
  return absolute + relative;
}

void refuseOtherWorld(const Config& config, const ManifestPlace& place,
                      std::vector<fs::path> shardManifests) {
  std::vector manifests = place.shard ? sampleOfShardManifests(place) : std::move(shardManifests);
  manifests.push_back(place.folder / manifestName(place.name));
  for (const fs::path& manifest : manifests) {
    const std::optional<World> old =
        storedHeader(manifest) == place.header ? std::nullopt : worldOfManifest(manifest);
    if (!old) continue;
    const World ours = worldOfHeader(place.header);
    if (old->type == ours.type &&
        !(config.settings.hasDefaultName && hasOtherHeightmap(config, ours, *old, markOf(manifest)))) {
      continue;
    }
    throw OverwriteError(
        "{}: \"{}\" there is {}; give this {} a name of its own with --name, or replace that one with "
        "--force",
        place.folder.string(), place.name,
        old->type != ours.type ? "a " + old->type
                               : fmt::format("made from another heightmap, {}", old->heightmap),
        ours.type);
  }
}

}  // namespace meshkiln
