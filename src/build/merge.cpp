#include "build/merge.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "build/earlier_run.hpp"
#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// The shards of one name, joined and checked.
struct Merger {
  std::string name;
  std::vector<Shard> shards;
  fs::path firstManifest{};
  std::string head{};
  std::vector<std::string> inputs{};
  std::vector<ManifestEntry> entries{};
};

void checkComplete(const fs::path& folder, const std::string& name, const std::vector<Shard>& shards) {
  const std::uint32_t count = shards.front().count;
  std::vector<bool> present(count + 1);
  for (const Shard& shard : shards) {
    if (shard.count != count) {
      throw InputError("{}: {} has shards of {} and of {}; remove the manifests of the older run",
                       folder.string(), name, std::min(count, shard.count), std::max(count, shard.count));
    }
    present[shard.index] = true;
  }
  constexpr std::size_t kLongestList = 200;
  std::string missing;
  for (std::uint32_t index = 1; index <= count && missing.size() < kLongestList; ++index) {
    if (!present[index]) missing += fmt::format(" {}/{}", index, count);
  }
  if (missing.empty()) return;
  throw InputError("{}: {} lacks {} of its {}; run --shard{}{}", folder.string(), name, count - shards.size(),
                   counted(count, "shard"), missing, missing.size() < kLongestList ? "" : " and so on");
}

void addShard(const fs::path& manifest, Merger& merger) {
  const auto take = [&](const ManifestEntry& entry) {
    if (entry.file.role != kStaleRole) merger.entries.push_back(entry);
  };
  merger.inputs = readManifest(manifest, take).inputs;
  const std::string head = storedHead(manifest);
  if (head.empty())
    throw InputError("{}: was changed since it was written; run that shard again", manifest.string());
  if (merger.head.empty()) {
    merger.head = head;
    merger.firstManifest = manifest;
  }
  if (head != merger.head) {
    throw InputError(
        "{}: differs from {} in its preset, inputs or generator; run the shards again with the same ones",
        manifest.string(), merger.firstManifest.filename().string());
  }
}

/// A merge that was stopped as it removed the shards' manifests leaves the last of them beside its own.
bool wasCutShort(const fs::path& folder, const std::string& name, const std::vector<Shard>& shards) {
  const std::string head = storedHead(folder / manifestName(name));
  const std::uint32_t count = shards.front().count;
  const auto isLeftOver = [&](const Shard& shard) {
    return shard.count == count && shard.index + shards.size() > count &&
           storedHead(folder / manifestName(name, shard)) == head;
  };
  return shards.size() < count && !head.empty() && std::ranges::all_of(shards, isLeftOver);
}

Merger joinShards(const fs::path& folder, const std::string& name, const std::vector<Shard>& shards) {
  Merger merger{name, shards};
  if (wasCutShort(folder, name, shards)) {
    addShard(folder / manifestName(name), merger);
    return merger;
  }
  checkComplete(folder, name, shards);
  const std::uint32_t count = shards.front().count;
  for (std::uint32_t index = 1; index <= count; ++index)
    addShard(folder / manifestName(name, Shard{index, count}), merger);
  if (std::ranges::none_of(merger.entries, &ManifestEntry::isFinestMesh)) {
    throw InputError("{}: no shard of {} has a mesh; set heightmap.holes to fill or to a height",
                     folder.string(), name);
  }
  std::ranges::stable_sort(merger.entries, {}, &ManifestEntry::order);
  return merger;
}

/// Reading a whole world again would take one node as long as building it, so a file that still bears its
/// shard's mark is judged by its size.
void checkFiles(const fs::path& folder, const Merger& merger, const EarlierRun& earlier) {
  bool marked = false;  // A mesh's mark covers the companions that follow it.
  for (const auto& entry : merger.entries) {
    const auto& [name, role, bytes, xxh128] = entry.file;
    if (entry.tally || !entry.chunk) marked = !earlier.markOn(name).empty();
    std::error_code absent;
    if (marked ? fs::file_size(folder / name, absent) == bytes : holds(folder / name, bytes, xxh128))
      continue;
    throw InputError("{}: is missing, or not what its shard wrote; run the shards again",
                     (folder / name).string());
  }
}

void writeMerged(const fs::path& folder, Merger& merger, Summary& summary, const Warn& warn) {
  const FolderLock lock(folder, manifestName(merger.name), [] {});
  EarlierRun earlier(folder, merger.name, std::nullopt, merger.head, merger.shards);
  checkFiles(folder, merger, earlier);
  earlier.spareInputs({merger.inputs.begin(), merger.inputs.end()});
  FileSet file(folder / manifestName(merger.name), "manifest", {.hashed = true, .keepEqual = true});
  ManifestWriter writer([&](std::string_view text) { file.main().write(text); }, merger.head);
  Tally total;
  for (ManifestEntry& entry : merger.entries) {
    entry.order.reset();
    writer.add(entry);
    earlier.stillNeeded(entry.file.name);
    summary.bytes += entry.file.bytes;
    if (entry.isFinestMesh()) total += *entry.tally;
  }
  writer.finish(total);
  summary.tally += total;
  file.close();
  earlier.removeStale(warn);
  file.commit();
  earlier.removeShardManifests();
}

}  // namespace

Summary mergeShards(const fs::path& folder, const Warn& warn) {
  std::vector<Merger> mergers;
  for (const auto& [name, shards] : shardsIn(folder)) mergers.push_back(joinShards(folder, name, shards));
  if (mergers.empty() && manifestsIn(folder).empty()) {
    throw InputError("{}: no shard's manifest is there; name the folder that runs with --shard I/N wrote",
                     folder.string());
  }
  removeAbandonedTemporaries(folder);
  Summary summary;
  for (Merger& merger : mergers) writeMerged(folder, merger, summary, warn);
  return summary;
}

}  // namespace meshkiln
