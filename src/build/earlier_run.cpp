#include "build/earlier_run.hpp"

#include <sys/xattr.h>

#include <algorithm>
#include <array>
#include <sstream>

#include "target/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAttribute = "user.meshkiln";

}  // namespace

EarlierRun::EarlierRun(fs::path folder, const std::string& name, const std::optional<Shard>& shard,
                       const std::string& head, std::vector<Shard> unmerged)
    : folder_(std::move(folder)), identity_(hashOf(head)) {
  const auto noteStale = [&](const ManifestEntry& entry) {
    stale_[fs::path(entry.file.name).lexically_normal()] = entry.file;
  };
  const auto read = [&](const fs::path& manifest, bool own) {
    const bool trusted = !finished_ && storedHead(manifest) == head;
    std::vector<ManifestEntry>* claim = nullptr;
    const auto take = [&](const ManifestEntry& entry) {
      if (own) noteStale(entry);
      if (!trusted || !entry.chunk) return;
      if (entry.tally) claim = &claims_[entry.file.name];
      if (claim != nullptr) claim->push_back(entry);
    };
    const bool whole = salvageEntries(manifest, take);
    finished_ = finished_ || (trusted && whole);
  };
  if (shard) read(folder_ / manifestName(name, shard), true);
  read(folder_ / manifestName(name), !shard);
  std::ranges::sort(unmerged, {}, &Shard::index);
  for (const Shard& other : unmerged)
    salvageEntries(shardManifests_.emplace_back(folder_ / manifestName(name, other)), noteStale);
}

std::vector<ManifestEntry> EarlierRun::claimOn(const std::string& file) const {
  const auto listed = claims_.find(file);
  return listed != claims_.end() ? listed->second : markOn(file);
}

std::vector<ManifestEntry> EarlierRun::markOn(const std::string& file) const {
  std::array<char, 4096> value;
  const ssize_t length = getxattr((folder_ / file).c_str(), kAttribute, value.data(), value.size());
  if (length <= 0) return {};
  std::istringstream lines(std::string(value.data(), length));
  std::string line;
  if (!std::getline(lines, line) || line != identity_) return {};
  std::vector<ManifestEntry> entries;
  while (std::getline(lines, line)) {
    const std::optional<ManifestEntry> entry = parseEntry(line);
    // A file that was renamed or copied brings another's claim.
    if (!entry || (entries.empty() && entry->file.name != file)) return {};
    entries.push_back(*entry);
  }
  return entries;
}

void EarlierRun::leaveClaim(const std::vector<ManifestEntry>& entries) const {
  std::string value = identity_;
  for (const ManifestEntry& entry : entries) value += "\n" + entryText(entry);
  setxattr((folder_ / entries.front().file.name).c_str(), kAttribute, value.data(), value.size(), 0);
}

void EarlierRun::spareInputs(const std::set<std::string>& baseNames) {
  std::erase_if(stale_,
                [&](const auto& stale) { return baseNames.contains(fs::path(stale.first).filename()); });
}

std::vector<ManifestEntry> EarlierRun::staleEntries() const {
  std::vector<ManifestEntry> entries;
  for (const auto& [name, file] : stale_)
    entries.push_back({{name, std::string(kStaleRole), file.bytes, file.xxh128}});
  return entries;
}

void EarlierRun::removeShardManifests() const {
  for (const fs::path& manifest : shardManifests_) {
    if (::unlink(manifest.c_str()) != 0 && errno != ENOENT) failToWrite(manifest.string());
  }
}

void EarlierRun::removeStale(const Warn& warn) const {
  for (const auto& [name, file] : stale_) {
    const fs::path path = folder_ / name;
    std::error_code failed;
    // A link among the folders could lead outside.
    const fs::path within = fs::relative(path.parent_path(), folder_, failed);
    if (within.empty() || *within.begin() == ".." || isManifestName(path)) continue;
    if (::unlink(path.c_str()) != 0 && errno != ENOENT) {
      warn(fmt::format("{}: is stale, and cannot be removed: {}", path.string(), systemMessage()));
    }
  }
}

}  // namespace meshkiln
