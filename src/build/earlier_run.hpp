#pragma once

#include <map>
#include <set>

#include "base/error.hpp"
#include "target/manifest.hpp"

namespace meshkiln {

/// What earlier runs of one name left in a folder.
///
/// A claim says which bytes a mesh file and its companions must have in a run with this head. Claims come
/// from a manifest, and, for a run that was killed before it wrote one, from an extended attribute that each
/// mesh file gets; that leaves no file to clear up.
class EarlierRun {
 public:
  /// `unmerged` are the shards of this name whose manifests are there, and that this run stands in for.
  EarlierRun(std::filesystem::path folder, const std::string& name, const std::optional<Shard>& shard,
             const std::string& head, std::vector<Shard> unmerged);

  /// The file's entry and its companions'; empty without a claim. Thread-safe.
  std::vector<ManifestEntry> claimOn(const std::string& file) const;

  /// The same from the file's own attribute alone, which a run with another head would have replaced.
  std::vector<ManifestEntry> markOn(const std::string& file) const;

  /// True if a finished run with this head wrote no such file.
  bool leftOut(const std::string& file) const { return finished_ && !claims_.contains(file); }

  /// For the next run. Does nothing where the file system has no extended attributes. Thread-safe.
  void leaveClaim(const std::vector<ManifestEntry>& entries) const;

  void stillNeeded(const std::string& file) { stale_.erase(file); }
  void spareInputs(const std::set<std::string>& baseNames);

  /// What the old manifests list and is no longer needed; for a shard, its own manifest alone.
  std::vector<ManifestEntry> staleEntries() const;
  void removeStale(const Warn& warn) const;

  /// For a whole run or a merge, once its manifest stands for them. They go in rising order.
  void removeShardManifests() const;

 private:
  std::filesystem::path folder_;
  std::string identity_;
  std::map<std::string, std::vector<ManifestEntry>> claims_;
  bool finished_ = false;
  std::map<std::string, WrittenFile> stale_;
  std::vector<std::filesystem::path> shardManifests_;
};

}  // namespace meshkiln
