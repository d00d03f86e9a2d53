#include "build/sink/folder_manifest.hpp"

#include <unistd.h>

#include "format/formats.hpp"
#include "format/read_meshes.hpp"
#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// A link among the folders could lead outside.
bool isInside(const fs::path& path, const fs::path& folder) {
  std::error_code failed;
  const fs::path within = fs::relative(path.parent_path(), folder, failed);
  return !within.empty() && *within.begin() != "..";
}

void protectCompanions(const fs::path& mesh, WriteGuard& guard) {
  if (std::error_code absent; !fs::is_regular_file(mesh, absent)) return;
  try {
    readMeshes(mesh,
               {.mesh = [](const Mesh&) {}, .companion = [&](const fs::path& path) { guard.protect(path); }});
  } catch (const InputError&) {
    return;  // It is too damaged to name any more.
  }
}

/// An old manifest with another header is sure to be replaced. Saying so makes a read-only one fail the run
/// now, before any chunk has been replaced.
FileSet::Options manifestFileOptions(const ManifestPlace& place, FileSet::Options options) {
  options.keepEqual = options.keepEqual && storedHeader(place.path()) == place.header;
  return options;
}

}  // namespace

FolderManifest::FolderManifest(ManifestPlace place, std::span<const std::string> filesInFolder,
                               FileSet::Options options, Warn warn, std::string mark)
    : place_(std::move(place)),
      guard_(*options.guard),
      warn_(std::move(warn)),
      mark_(std::move(mark)),
      earlier_(place_, filesInFolder),
      file_(place_.path(), "manifest", manifestFileOptions(place_, std::move(options))),
      writer_([this](std::string_view text) { file_.main().write(text); }, place_.header) {}

void FolderManifest::add(const ManifestEntry& entry) {
  earlier_.stillNeeded(entry.file.name);
  ManifestEntry listed = entry;
  if (!place_.shard) listed.order.reset();
  writer_.add(listed);
}

void FolderManifest::finish(const Tally& total) {
  if (place_.shard) passOnStaleFiles();
  writer_.finish(total);
  file_.close();
  // While the old manifest still lists them, in case this run is killed.
  if (!place_.shard) removeStaleFiles();
  file_.commit(mark_);
  for (const fs::path& manifest : earlier_.shardManifests()) {
    if (::unlink(manifest.c_str()) != 0 && errno != ENOENT) failToWrite(manifest.string());
  }
}

/// A shard's stale file may have become another shard's, which only `merge` can tell.
void FolderManifest::passOnStaleFiles() {
  for (const auto& [name, records] : earlier_.staleFiles()) {
    for (const WrittenFile& file : records)
      writer_.add({{name, std::string(kStaleRole), file.bytes, file.xxh128}});
  }
}

/// Meshes come first, because one that stays keeps the buffers, materials and textures that it refers to.
void FolderManifest::removeStaleFiles() const {
  for (const bool meshes : {true, false}) {
    for (const auto& [name, records] : earlier_.staleFiles()) {
      const fs::path path = place_.folder / name;
      const bool isMesh = path.has_extension() && findFormat(path.extension().string().substr(1)) != nullptr;
      if (isMesh != meshes || isManifestName(path) || !isInside(path, place_.folder)) continue;
      guard_.removeStale(path, records, warn_);
      if (isMesh) protectCompanions(path, guard_);
    }
  }
}

}  // namespace meshkiln
