#include "raster/gdal/xyz_text.hpp"

#include <gdal_priv.h>

#include <algorithm>
#include <vector>

#include "base/error.hpp"
#include "raster/gdal/files.hpp"
#include "raster/gdal/text_numbers.hpp"
#include "raster/gdal/xyz_heading.hpp"

namespace meshkiln::gdal {
namespace {

using Fields = std::vector<std::string_view>;

constexpr std::ptrdiff_t kPointNumbers = 3;

void split(std::string_view line, std::string_view separators, Fields& fields) {
  fields.clear();
  for (std::size_t end = 0, start = 0; (start = line.find_first_not_of(separators, end)) != line.npos;) {
    end = line.find_first_of(separators, start);
    fields.push_back(line.substr(start, end - start));
  }
}

/// A comma is part of a number only where the fields stand apart without it.
void splitPoint(std::string_view line, Fields& fields) {
  split(line, " \t;\x1a", fields);
  const auto isList = [](std::string_view field) {
    return field.ends_with(',') || std::ranges::count(field, ',') > 1;
  };
  if (std::ssize(fields) < kPointNumbers || std::ranges::any_of(fields, isList))
    split(line, " \t;\x1a,", fields);
}

/// Holds each line to the pattern of the first point. A column that starts as text is a label, unless it
/// is an axis.
class Points {
 public:
  explicit Points(const std::string& fileName) : fileName_(fileName), numbers_(fileName) {}

  /// The names are those of an `XyzHeading`.
  void name(const Fields& names) {
    isAxis_.clear();
    for (const std::string_view name : names) isAxis_.push_back(name != XyzHeading::kOtherName);
    axesEnd_ = names.size();
  }

  void add(const Fields& fields, std::uint64_t line) {
    if (count_++ == 0) {
      isAxis_.resize(fields.size());
      for (std::size_t column = 0; column < fields.size(); ++column)
        isLabel_.push_back(!isAxis_[column] && !TextNumbers::isNumber(fields[column]));
    }
    const std::size_t firstLabel = std::ranges::find(isLabel_, true) - isLabel_.begin();
    const bool hasLabels = firstLabel < isLabel_.size();  // They may be empty, or hold spaces.
    if (fields.size() != isLabel_.size() && !hasLabels) {
      throw InputError(
          "line {} of {} has {} fields, and the first point {}; write x, y and z as plain numbers", line,
          fileName_, fields.size(), isLabel_.size());
    }
    for (std::size_t column = 0; column < std::min(fields.size(), isLabel_.size()); ++column) {
      if (!isLabel_[column]) addNumber(fields[column], line);
    }
    if (firstLabel < axesEnd_ && hasLabels) requireWholeLabels(fields, line);
  }

  std::uint64_t finish() const {
    numbers_.finish();
    return count_;
  }

 private:
  /// GDAL splits a label at a space, and then finds the axes after it in the wrong place.
  void requireWholeLabels(const Fields& fields, std::uint64_t line) const {
    const auto isAfterSpace = [&](std::size_t column) {
      const std::string_view gap(fields[column - 1].end(), fields[column].begin());
      return gap.find_first_not_of(' ') == std::string_view::npos;
    };
    for (std::size_t column = 2; column < std::min(fields.size(), axesEnd_); ++column) {
      if (isAfterSpace(column) == isAfterSpace(1)) continue;
      throw InputError("line {} of {}: text before x, y or z holds a space; remove that column", line,
                       fileName_);
    }
  }

  void addNumber(std::string_view word, std::uint64_t line) {
    numbers_.read(word, line);
    const std::size_t sign = word.find_first_of(".,");
    if (sign == word.npos) return;
    if (decimalSign_ == 0) decimalSign_ = word[sign];
    if (decimalSign_ == word[sign]) return;
    throw InputError("line {} of {}: \"{}\" follows numbers with another decimal sign; use points throughout",
                     line, fileName_, word);
  }

  std::string fileName_;
  TextNumbers numbers_;
  std::vector<bool> isAxis_ = std::vector<bool>(kPointNumbers, true);
  std::size_t axesEnd_ = kPointNumbers;  // The column after the last axis.
  std::vector<bool> isLabel_;
  char decimalSign_ = 0;
  std::uint64_t count_ = 0;
};

}  // namespace

void checkXyzText(GDALDataset& raster) {
  constexpr int kLongestLine = 1 << 12;
  const std::string fileName = CPLGetFilename(raster.GetDescription());
  const OpenFile file = openUnpacked(raster.GetDescription());
  Points points(fileName);
  Fields fields;
  bool mayBeHeader = true;
  std::uint64_t line = 0;
  while (const char* const text = CPLReadLine2L(file.get(), kLongestLine, nullptr)) {
    ++line;
    splitPoint(text, fields);
    if (fields.empty() || (mayBeHeader && text[0] == '/')) continue;
    if (std::exchange(mayBeHeader, false) && std::ranges::none_of(fields, TextNumbers::isNumber)) {
      points.name(fields);
    } else {
      points.add(fields, line);
    }
  }
  const std::uint64_t count = points.finish();
  int marksGaps = 0;
  raster.GetRasterBand(1)->GetNoDataValue(&marksGaps);
  if (marksGaps != 0 || count >= std::uint64_t{1} * raster.GetRasterXSize() * raster.GetRasterYSize()) return;
  throw InputError(
      "{} holds {} points of a {} x {} grid, and GDAL would put the rest at height 0; add them with a height "
      "such as -9999, and set heightmap.nodata to that",
      fileName, count, raster.GetRasterXSize(), raster.GetRasterYSize());
}

}  // namespace meshkiln::gdal
