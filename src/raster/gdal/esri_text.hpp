#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "raster/gdal/files.hpp"
#include "raster/gdal/text_numbers.hpp"

namespace meshkiln::gdal {

/// The samples of an Esri ASCII grid, read strictly. GDAL reads a word as 0, does not count the samples, and
/// misjudges where they start if the header is indented or the first is "nan". Faults are InputErrors.
class EsriText {
 public:
  EsriText(const std::string& name, int columns, int rows);

  /// Samples side by side, from further on in the file than the last ones. "null" and "nan" are NaN.
  void read(int column, int row, std::span<float> values);
  /// Reads the rest, which must be exactly what the header promises.
  void finish();

 private:
  int nextByte();
  void nextWord();
  double takeNumber();
  float takeSample();
  [[noreturn]] void failOnCount() const;

  OpenFile file_;
  std::string name_;
  TextNumbers numbers_;
  int columns_;
  int rows_;
  std::string piece_;
  std::size_t place_ = 0;  // In `piece_`.
  std::string word_;       // The next one to be taken; empty at the end.
  std::uint64_t line_ = 1;
  bool endedLine_ = false;
  bool mayBeCutShort_ = false;
  std::uint64_t taken_ = 0;
};

}  // namespace meshkiln::gdal
