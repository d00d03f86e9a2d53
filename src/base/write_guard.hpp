#pragma once

// The one rule for what a command may replace or remove.
//
// It replaces a file unless it reads that file, writes it for another purpose, or finds it read-only. A
// depfile replaces only a depfile. It removes a stale file only if it could replace it, the file still has
// the bytes that an earlier run recorded, and the file is no map or preview.

#include <filesystem>
#include <map>
#include <mutex>
#include <span>
#include <string>
#include <string_view>

#include "base/error.hpp"

namespace meshkiln {

struct WrittenFile;

/// A write that would destroy one of the user's files.
class OverwriteError : public InputError {
 public:
  using InputError::InputError;
};

/// Knows the files of one command, which may be a batch of many jobs. Any thread may call it. Two paths that
/// lead to one file count as the same, and a clash throws an OverwriteError.
class WriteGuard {
 public:
  /// Keeps every write and removal off a file that the command reads.
  void protect(const std::filesystem::path& input);

  /// Keeps every other write off a map, preview or depfile. Those are put in place last, which would be late
  /// to find a clash.
  void reserve(const std::filesystem::path& output, std::string_view role);

  /// Called as any other file is started. `job` tells the jobs of a batch apart, and is otherwise empty.
  void checkWrite(const std::filesystem::path& output, std::string_view role, std::string_view job);

  /// Removes a file that is no longer needed, if the rule allows. `records` are what earlier runs wrote
  /// there. Throws a RunError if the system refuses.
  void removeStale(const std::filesystem::path& path, std::span<const WrittenFile> records,
                   const Warn& warn) const;

 private:
  struct Use {
    bool isInput = false;
    std::string job{};  // Set for a texture that a job of a batch writes.
  };

  mutable std::mutex mutex_;
  std::map<std::filesystem::path, Use> uses_;
};

/// Throws a RunError if there is a read-only file at `path`. A rename would replace it regardless.
void refuseIfReadOnly(const std::filesystem::path& path);

}  // namespace meshkiln
