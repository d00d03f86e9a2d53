#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "raster/gdal/dataset.hpp"

namespace meshkiln::gdal {

/// Reads the numbers of one text file, whose decimal sign is a point or a comma. Faults are InputErrors.
class TextNumbers {
 public:
  static constexpr std::size_t kMaxWordLength = 400;

  explicit TextNumbers(std::string fileName) : fileName_(std::move(fileName)) {}

  static bool isNumber(std::string_view word);
  double read(std::string_view word, std::uint64_t line);
  /// Refuses a file whose every comma could as well mark thousands.
  void finish() const;

 private:
  std::string fileName_;
  bool hasDecimalComma_ = false;
  std::string ambiguousComma_;
};

/// The samples of an Esri or GRASS text grid, read strictly. GDAL reads a word as 0, does not count the
/// samples, and misjudges where they start if the header is indented or the first is "nan". Faults are
/// InputErrors.
class TextGrid {
 public:
  static bool reads(GDALDataset& raster) {
    return driverOf(raster) == "AAIGrid" || driverOf(raster) == "GRASSASCIIGrid";
  }
  explicit TextGrid(GDALDataset& raster);

  /// Samples side by side, from further on in the file than the last ones. "null", "nan" and "*" are NaN.
  void read(int column, int row, std::span<float> values);
  /// Reads the rest, which must be exactly what the header promises.
  void finish();

 private:
  int nextByte();
  void nextWord();
  float takeSample();
  [[noreturn]] void failOnCount() const;

  OpenFile file_;
  std::string name_;
  TextNumbers numbers_;
  int columns_;
  int rows_;
  std::string piece_;
  std::size_t next_ = 0;  // In `piece_`.
  std::string word_;      // The next one to be taken; empty at the end.
  std::uint64_t line_ = 1;
  bool isInHeader_ = true;
  bool endedLine_ = false;
  bool mayBeCutShort_ = false;
  std::uint64_t taken_ = 0;
};

}  // namespace meshkiln::gdal
