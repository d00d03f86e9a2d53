#include "pipeline/merge.hpp"

#include <algorithm>
#include <cstdio>

#include "base/text.hpp"
#include "manifest/read_manifest.hpp"
#include "pipeline/earlier_run.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

/// The shards of one name, joined and checked.
struct Merger {
  std::string name;
  std::vector<fs::path> manifests{};
  std::string head{};
  std::vector<ManifestEntry> entries{};
};

std::map<std::string, std::vector<Shard>> shardsIn(const fs::path& folder) {
  std::error_code failed;
  std::map<std::string, std::vector<Shard>> shards;
  for (const auto& entry : fs::directory_iterator(folder, failed)) {
    const std::string file = entry.path().filename();
    const std::size_t mark = file.rfind(".manifest.");
    Shard shard;
    if (mark == std::string::npos || std::sscanf(&file[mark], ".manifest.%7u-of-%7u", &shard.index, &shard.count) != 2) continue;
    const bool inRange = shard.index >= 1 && shard.index <= shard.count;
    if (inRange && file == manifestName(file.substr(0, mark), shard)) shards[file.substr(0, mark)].push_back(shard);
  }
  if (failed) throw InputError("{}: cannot read: {}; name the folder that the shards wrote", folder.string(), failed.message());
  return shards;
}

void checkComplete(const fs::path& folder, const std::string& name, const std::vector<Shard>& shards) {
  const std::uint32_t count = shards.front().count;
  std::vector<bool> present(count + 1);
  for (const Shard& shard : shards) {
    if (shard.count != count) {
      throw InputError("{}: {} has shards of {} and of {}; remove the manifests of the older run", folder.string(), name,
                       std::min(count, shard.count), std::max(count, shard.count));
    }
    present[shard.index] = true;
  }
  constexpr std::size_t kLongestList = 200;
  std::string missing;
  for (std::uint32_t index = 1; index <= count && missing.size() < kLongestList; ++index) {
    if (!present[index]) missing += fmt::format(" {}/{}", index, count);
  }
  if (missing.empty()) return;
  throw InputError("{}: {} lacks {} of its {}; run --shard{}{}", folder.string(), name, count - shards.size(), counted(count, "shard"), missing,
                   missing.size() < kLongestList ? "" : " and so on");
}

void addShard(const fs::path& manifest, Merger& merger) {
  readManifest(manifest, [&](const ManifestEntry& entry) {
    std::error_code absent;
    if (fs::file_size(manifest.parent_path() / entry.file.name, absent) != entry.file.bytes) {
      throw InputError("{}: its file {} is missing or has the wrong size; run that shard again", manifest.string(), entry.file.name);
    }
    merger.entries.push_back(entry);
  });
  const std::string head = storedHead(manifest);
  if (head.empty()) throw InputError("{}: was changed since it was written; run that shard again", manifest.string());
  if (merger.manifests.empty()) merger.head = head;
  if (head != merger.head) {
    throw InputError("{}: differs from {} in its preset, inputs or generator; run the shards again with the same ones", manifest.string(),
                     merger.manifests.front().filename().string());
  }
  merger.manifests.push_back(manifest);
}

Merger joinShards(const fs::path& folder, const std::string& name, const std::vector<Shard>& shards) {
  checkComplete(folder, name, shards);
  Merger merger{name};
  const std::uint32_t count = shards.front().count;
  for (std::uint32_t index = 1; index <= count; ++index) addShard(folder / manifestName(name, Shard{index, count}), merger);
  if (std::ranges::none_of(merger.entries, &ManifestEntry::isFinestMesh)) {
    throw InputError("{}: no shard of {} has a mesh; set heightmap.holes to fill or to a height", folder.string(), name);
  }
  std::ranges::stable_sort(merger.entries, {}, &ManifestEntry::order);
  return merger;
}

void writeMerged(const fs::path& folder, Merger& merger, Summary& summary, const Warn& warn) {
  const FolderLock lock(folder, manifestName(merger.name), [] {});
  EarlierRun earlier(folder, merger.name, std::nullopt, merger.head);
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
  for (const fs::path& manifest : merger.manifests) {
    if (::unlink(manifest.c_str()) != 0 && errno != ENOENT) failToWrite(manifest.string());
  }
}

}  // namespace

Summary mergeShards(const fs::path& folder, const Warn& warn) {
  std::vector<Merger> mergers;
  for (const auto& [name, shards] : shardsIn(folder)) mergers.push_back(joinShards(folder, name, shards));
  if (mergers.empty() && manifestsIn(folder).empty()) {
    throw InputError("{}: holds no shard's manifest; run the shards with --shard I/N first", folder.string());
  }
  removeAbandonedTemporaries(folder);
  Summary summary;
  for (Merger& merger : mergers) writeMerged(folder, merger, summary, warn);
  return summary;
}

}  // namespace meshkiln
