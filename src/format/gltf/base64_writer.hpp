#pragma once

#include <string>
#include <string_view>

#include "base/output_file.hpp"

namespace meshkiln {

/// Writes a stream of bytes, given in pieces of any size, as base64 (RFC 4648).
class Base64Writer {
 public:
  explicit Base64Writer(OutputFile& file) : file_(file) {}

  void write(std::string_view bytes);
  /// Writes the last group, padded.
  void finish();

 private:
  OutputFile& file_;
  std::string waiting_;  // Between calls, the 0 to 2 bytes that do not fill a group.
  std::string text_;
};

}  // namespace meshkiln
