#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace meshkiln::gdal {

/// Reads the numbers of one text file, whose decimal sign is a point or a comma. Faults are InputErrors.
class TextNumbers {
 public:
  static constexpr std::size_t kLongestWord = 400;

  explicit TextNumbers(std::string fileName) : fileName_(std::move(fileName)) {}

  static bool isNumber(std::string_view word);
  double read(std::string_view word, std::uint64_t line);
  /// Refuses a file whose every comma could as well mark thousands.
  void finish() const;

 private:
  std::string fileName_;
  bool hasDecimalComma_ = false;
  std::string doubtfulComma_;
};

}  // namespace meshkiln::gdal
