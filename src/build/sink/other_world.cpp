#include "build/sink/other_world.hpp"

#include "target/read_manifest.hpp"

namespace meshkiln {

std::string heightmapMark(const Config& config) {
  if (!config.terrain || !config.terrain->heightmap) return {};
  // Relative, so that a project can move; hashed, so that the file tells nothing of the user's folders.
  std::error_code ignored;
  return hashOf(
      std::filesystem::proximate(config.terrain->heightmap->path, config.output.destination.path, ignored)
          .native());
}

void refuseOtherWorld(const Config& config, const ManifestPlace& place,
                      const std::vector<std::filesystem::path>& shardManifests) {
  std::vector manifests = shardManifests;
  manifests.push_back(place.folder / manifestName(place.name));
  if (place.shard) manifests.push_back(place.path());
  for (const std::filesystem::path& manifest : manifests) {
    const std::optional<World> old =
        storedHeader(manifest) == place.header ? std::nullopt : worldOfManifest(manifest);
    if (!old) continue;
    const World ours = worldOfHeader(place.header);
    const std::string mark = markOf(manifest);
    const bool isOtherFile =
        old->heightmap != ours.heightmap || (!mark.empty() && mark != heightmapMark(config));
    const bool isOtherGround = !old->heightmap.empty() && isOtherFile && old->hashes != ours.hashes;
    if (old->type == ours.type && !(isOtherGround && config.settings.hasGenericName)) continue;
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
