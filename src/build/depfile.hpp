#pragma once

#include "build/run.hpp"

namespace meshkiln {

/// What a run's main output is made from.
struct BuildRule {
  std::filesystem::path target;
  std::vector<std::filesystem::path> prerequisites;
};

BuildRule ruleFor(const Preset& preset, const RunOptions& options);

/// Rules in the syntax that Make and Ninja share.
class Depfile {
 public:
  explicit Depfile(const std::filesystem::path& path)
      : folders_(path.parent_path()), files_(path, "depfile", false) {}

  /// Throws an InputError for a name that the syntax cannot hold.
  void add(const BuildRule& rule);
  void commit() { files_.commit(); }

 private:
  MadeFolders folders_;
  FileSet files_;
};

}  // namespace meshkiln
