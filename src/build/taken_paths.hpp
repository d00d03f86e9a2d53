#pragma once

#include <filesystem>
#include <set>

#include "build/run.hpp"

namespace meshkiln {

/// The files that a run reads, and its maps, preview and depfile. Nothing else that it writes may replace
/// one.
class TakenPaths {
 public:
  /// Refuses one of the latter that cannot be written, or that has another's path.
  TakenPaths(const Preset& preset, const RunOptions& options);

  /// Throws an InputError if `path` is taken. Thread-safe.
  void checkFree(const std::filesystem::path& path) const;

 private:
  void take(const std::filesystem::path& path);
  void takeForLastStep(const std::filesystem::path& path);

  std::set<std::filesystem::path> paths_;
};

}  // namespace meshkiln
