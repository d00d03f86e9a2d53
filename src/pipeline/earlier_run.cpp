#include "pipeline/earlier_run.hpp"

#include <sys/xattr.h>

#include <array>
#include <sstream>

#include "manifest/read_manifest.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

constexpr const char* kAttribute = "user.meshkiln";

}  // namespace

EarlierRun::EarlierRun(fs::path folder, const std::string& name, const std::optional<Shard>& shard, const std::string& head)
    : folder_(std::move(folder)), identity_(hashOf(head)) {
  const auto read = [&](const fs::path& manifest) {
    const bool trusted = !finished_ && storedHead(manifest) == head;
    std::vector<ManifestEntry>* claim = nullptr;
    const auto take = [&](const ManifestEntry& entry) {
      if (!shard) stale_.insert(fs::path(entry.file.name).lexically_normal());
      if (!trusted || !entry.chunk) return;
      if (entry.tally) claim = &claims_[entry.file.name];
      if (claim != nullptr) claim->push_back(entry);
    };
    const bool whole = salvageEntries(manifest, take);
    finished_ = finished_ || (trusted && whole);
  };
  if (shard) read(folder_ / manifestName(name, shard));
  read(folder_ / manifestName(name));
}

std::vector<ManifestEntry> EarlierRun::claimOn(const std::string& file) const {
  if (const auto listed = claims_.find(file); listed != claims_.end()) return listed->second;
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

void EarlierRun::spareInput(const fs::path& path) {
  std::error_code ignored;
  if (!stale_.empty()) stale_.erase(fs::proximate(path, folder_, ignored));
}

void EarlierRun::removeStale(const Warn& warn) const {
  for (const std::string& name : stale_) {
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
