#pragma once

#include <cpl_string.h>

#include <cstdint>
#include <string>

#include "base/encoding.hpp"
#include "raster/gdal/dataset.hpp"

namespace meshkiln::gdal {

/// What stands between the fields of a table.
struct Separators {
  const char* letters = "";
  bool merge = false;  // A run of them counts as one, so that no field is empty.
};

/// Without their quotes, and the spaces around them.
CPLStringList splitFields(const std::string& line, const Separators& separators);

/// The lines of a table, whatever its encoding and its line ends. One goes on while a quoted field does.
class TableLines {
 public:
  explicit TableLines(const std::string& path);

  /// False at the end. Throws an InputError for a quote that is never closed.
  bool next(std::string& line);
  /// Of the line on which the latest one began, from 1.
  std::uint64_t number() const { return number_; }
  /// Whether the file ended within the latest one.
  bool isUnfinished() const { return isUnfinished_; }

 private:
  bool refill();
  bool append(std::string& line);

  OpenFile file_;
  std::string name_;
  Encoding encoding_;
  std::string piece_;
  std::size_t next_ = 0;  // In `piece_`.
  std::uint64_t count_ = 0;
  std::uint64_t number_ = 0;
  bool isUnfinished_ = false;
};

}  // namespace meshkiln::gdal
