#include "build/sink/names.hpp"

namespace meshkiln {

std::string chunkName(std::string_view name, const TileId& tile) {
  return fmt::format("{}{}{}_{}_{}", name, tile.face.empty() ? "" : "_", tile.face, tile.x, tile.z);
}

std::string tileName(const std::string& chunk, int level, int firstNumbered) {
  return level >= firstNumbered ? fmt::format("{}_LOD{}", chunk, level) : chunk;
}

void nameMeshes(const Scene& scene, const std::string& chunk, int firstNumbered, BuiltChunk& built) {
  for (const Tile& tile : built.tiles) tile.mesh->name = tileName(chunk, tile.id.level, firstNumbered);
  if (!built.collider) return;
  built.collider->mesh->name =
      scene.collider->ownFile ? chunk + "_collider" : built.tiles.front().mesh->name + "-colonly";
}

std::vector<std::string> filesInFolder(const Job& job, const std::vector<TileId>& tiles) {
  const std::string chunk = chunkName(job.config.name, tiles.front());
  std::vector<std::string> files;
  files.reserve(tiles.size() + 1);
  for (const TileId& tile : tiles)
    files.push_back(tileName(chunk, tile.level, firstNumberedInFolder(job.scene)));
  if (job.scene.collider && job.scene.collider->ownFile) files.push_back(chunk + "_collider");
  for (std::string& file : files) file += fmt::format(".{}", job.format().extension);
  return files;
}

}  // namespace meshkiln
