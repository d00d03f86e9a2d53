#pragma once

#include <optional>

#include "build/earlier_run.hpp"
#include "build/job.hpp"

namespace meshkiln {

/// Takes note of each file of a run: for the summary, the report and a folder's manifest.
class Ledger {
 public:
  /// For a folder: makes it, waits for any other run on the same files, and clears what a killed one left.
  explicit Ledger(const Job& job);

  void add(const std::vector<ManifestEntry>& entries);

  /// Where the survey was put off, the manifest's head is unknown until now, and entries have waited.
  void catchUp(const Preset& surveyed);

  /// For a file that may lie anywhere. A manifest lists it only if it is inside the folder.
  void addImage(const std::filesystem::path& path, WrittenFile file);

  /// The files of level 0, for a preview; only kept if there will be one.
  const std::vector<ManifestEntry>& meshes() const { return meshes_; }

  /// Only for a folder. It stays staged until `finish`.
  FileSet& manifestFile() { return *manifestFile_; }

  /// Null unless a folder is really written, and its manifest's head is known.
  const EarlierRun* earlierRun() const { return earlier_ ? &*earlier_ : nullptr; }

  Summary& summary() { return summary_; }

  /// Removes a folder's stale files, puts its manifest in place, and gives the report.
  Summary finish();

 private:
  void startManifest(const Preset& preset);

  const Job& job_;
  Summary summary_;
  std::vector<ManifestEntry> meshes_;
  std::vector<ManifestEntry> waiting_;
  std::vector<ManifestInput> inputs_;
  std::optional<FolderLock> lock_;
  std::optional<EarlierRun> earlier_;
  std::optional<FileSet> manifestFile_;
  std::string report_;  // Where there is no manifest file to hold it.
  std::optional<ManifestWriter> writer_;
};

}  // namespace meshkiln
