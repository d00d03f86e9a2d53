#pragma once

#include "base/file_set.hpp"

namespace meshkiln {

/// A nameless file for bytes that must wait their turn. It lies beside the set's files, where there is
/// likely to be room; a stream's lies in the temporary folder. Every failure throws a RunError.
class Spool {
 public:
  explicit Spool(const FileSet& files);

  OutputFile& file() { return file_; }
  /// Call it once, last.
  void copyTo(OutputFile& destination);

 private:
  std::filesystem::path folder_;
  Descriptor reading_;
  OutputFile file_;
};

}  // namespace meshkiln
