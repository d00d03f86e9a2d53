#include "build/sink/earlier_run.hpp"

#include <algorithm>
#include <sstream>

#include "build/sink/names.hpp"
#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

struct Mark {
  std::string runId;
  std::vector<ManifestEntry> entries;
};

/// Empty if the file has no sound mark of its own.
Mark markOn(const fs::path& folder, const std::string& file) {
  std::istringstream lines(markOf(folder / file));
  Mark mark;
  std::getline(lines, mark.runId);
  for (std::string line; std::getline(lines, line);) {
    const std::optional<ManifestEntry> entry = parseEntry(line);
    // A file that was renamed or copied brings another's mark.
    if (!entry || (mark.entries.empty() && entry->file.name != file)) return {};
    mark.entries.push_back(*entry);
  }
  return mark;
}

/// A prefix cannot tell, since "hills_2_0_0.glb" may belong to "hills_2".
bool isChunkOf(const std::string& name, const ManifestEntry& entry) {
  if (!entry.chunk) return false;
  const std::string chunk =
      chunkName(name, {0, entry.chunk->place.x, entry.chunk->place.y, entry.chunk->face});
  const std::string stem = fs::path(entry.file.name).stem();
  return stem == chunk || stem == tileName(chunk, entry.level, 0) || stem == chunk + "_collider";
}

}  // namespace

std::string markText(std::string_view runId, std::span<const ManifestEntry> entries) {
  std::string text(runId);
  for (const ManifestEntry& entry : entries) text += "\n" + entryText(entry);
  return text;
}

EarlierRun::EarlierRun(const ManifestPlace& place, std::span<const std::string> filesInFolder)
    : folder_(place.folder), runId_(place.runId()) {
  if (place.shard) readManifest(place.path(), place.header, true);
  readManifest(folder_ / manifestName(place.name), place.header, !place.shard);

  std::vector<Shard> shards;
  auto file = std::ranges::lower_bound(filesInFolder, place.name);
  for (; file != filesInFolder.end() && file->starts_with(place.name); ++file) {
    if (const auto shard = shardOfManifest(*file); shard && shard->first == place.name)
      shards.push_back(shard->second);
    const Mark mark = markOn(folder_, *file);
    if (mark.entries.empty() || !isChunkOf(place.name, mark.entries.front())) continue;
    for (const ManifestEntry& entry : mark.entries) noteStale(entry.file);
  }
  std::ranges::sort(shards, {}, &Shard::index);
  for (const Shard& shard : shards) {
    salvageEntries(shardManifests_.emplace_back(folder_ / manifestName(place.name, shard)),
                   [&](const ManifestEntry& entry) { noteStale(entry.file); });
  }
}

void EarlierRun::readManifest(const fs::path& path, std::string_view header, bool isOurs) {
  const bool isTrusted = !finished_ && storedHeader(path) == header;
  std::vector<ManifestEntry>* record = nullptr;
  const bool isWhole = salvageEntries(path, [&](const ManifestEntry& entry) {
    if (isOurs) noteStale(entry.file);
    if (!isTrusted || !entry.chunk) return;
    // Companions follow their mesh.
    if (entry.tally) record = &records_[entry.file.name];
    if (record != nullptr) record->push_back(entry);
  });
  finished_ = finished_ || (isTrusted && isWhole);
}

void EarlierRun::noteStale(const WrittenFile& file) {
  std::vector<WrittenFile>& known = stale_[fs::path(file.name).lexically_normal()];
  if (std::ranges::find(known, file.xxh128, &WrittenFile::xxh128) == known.end()) known.push_back(file);
}

std::vector<ManifestEntry> EarlierRun::recordOf(const std::string& file) const {
  if (const auto listed = records_.find(file); listed != records_.end()) return listed->second;
  const Mark mark = markOn(folder_, file);
  return mark.runId == runId_ ? mark.entries : std::vector<ManifestEntry>();
}

bool EarlierRun::isMarked(const std::string& file) const {
  return markOn(folder_, file).runId == runId_;
}

}  // namespace meshkiln
