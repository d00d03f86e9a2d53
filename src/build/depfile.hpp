#pragma once

#include "build/job.hpp"

namespace meshkiln {

/// What a run's main output is made from.
struct BuildRule {
  std::filesystem::path target;
  std::vector<std::filesystem::path> prerequisites;
};

BuildRule ruleFor(const Job& job);

/// Rules in the syntax that Make and Ninja share.
class Depfile {
 public:
  Depfile(const std::filesystem::path& path, const Owner& owner, WriteGuard& guard);

  /// Throws an InputError for a name that the syntax cannot hold.
  void add(const BuildRule& rule);

  /// Also gives each target the present time. One that came out the same was left untouched, so Make would
  /// find it stale for ever.
  void commit();

 private:
  MadeFolders folders_;
  std::optional<FileSet> file_;
  std::vector<std::string> targets_;
};

}  // namespace meshkiln
