#pragma once

#include <cpl_error.h>

#include <string>
#include <vector>

namespace meshkiln::gdal {

/// The number of our own error for a faulty table, or a file that no allowed driver knows.
/// Its message is complete.
inline constexpr CPLErrorNum kUnknownFormat = 1000;

/// One of GDAL's messages, fit to stand inside one of ours.
std::string oneLine(std::string text);

/// Collects what GDAL says on this thread for as long as it lives, so that none of it is printed.
class Messages {
 public:
  Messages();
  Messages(const Messages&) = delete;
  Messages& operator=(const Messages&) = delete;
  ~Messages();

  /// Warnings and failures, each on one line. Only the first few are kept.
  const std::vector<std::string>& all() const { return all_; }
  /// The first failure, which is usually the cause of the rest; empty if there was none.
  const std::string& failure() const { return failure_; }
  bool isUnknownFormat() const { return failureNumber_ == kUnknownFormat; }

 private:
  static void collect(CPLErr level, CPLErrorNum number, const char* text);

  std::vector<std::string> all_;
  std::string failure_;
  CPLErrorNum failureNumber_ = CPLE_None;
};

}  // namespace meshkiln::gdal
