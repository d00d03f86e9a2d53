#include "raster/gdal/xyz.hpp"

#include <cpl_string.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gdal_priv.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "base/error.hpp"
#include "raster/gdal/file_views.hpp"
#include "raster/gdal/text_grid.hpp"

namespace meshkiln::gdal {
namespace {

using Names = std::vector<std::string>;
using Warnings = std::vector<std::string>;

constexpr std::size_t kAxes = 3;
using Columns = std::array<std::size_t, kAxes>;
constexpr Columns kFirstColumns{0, 1, 2};
constexpr const char* kAnySeparator = " \t;,";

/// Words stand between spaces. The stems are GDAL's, and fit other languages too.
struct Axis {
  std::string_view letter;
  std::string_view words;
  std::string_view stems;
};
constexpr std::array<Axis, kAxes> kAxisNames{{
    {"x", "x lon long lng longitude east easting eastings", "lon east"},
    {"y", "y lat latitude north northing northings", "lat north"},
    {"z", "z alt altitude elev elevation height heights", "alt height elev"},
}};
constexpr std::string_view kOtherUnits = "ft feet foot ftus usft yd yards km cm mm";

Names split(std::string_view text, const char* separators, int options = 0) {
  const CPLStringList fields(CSLTokenizeString2(std::string(text).c_str(), separators,
                                                options | CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES));
  Names names(fields.List(), fields.List() + fields.size());
  while (!names.empty() && names.back().empty()) names.pop_back();
  return names;
}

/// In lower case. A capital after a small letter starts a word.
Names wordsOf(std::string_view name) {
  const auto isSmall = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  std::string spaced;
  char before = ' ';
  for (const char letter : name) {
    const bool isCapital = letter >= 'A' && letter <= 'Z';
    if (isCapital && isSmall(before)) spaced += ' ';
    spaced += isCapital || isSmall(letter) ? static_cast<char>(letter | 0x20) : ' ';
    before = letter;
  }
  return split(spaced, " ");
}

bool hasAny(const Names& words, std::string_view list) {
  const Names known = split(list, " ");
  return std::ranges::find_first_of(words, known) != words.end();
}

enum class Fit { None, Stem, Word, WholeName, Letter };

Fit fitOf(const std::string& name, const Axis& axis) {
  if (EQUAL(name.c_str(), std::string(axis.letter).c_str())) return Fit::Letter;
  Names words = wordsOf(name);
  if (words.size() > 1 && (words.back() == "m" || hasAny({words.back()}, kOtherUnits))) words.pop_back();
  if (hasAny(words, axis.words)) return words.size() == 1 ? Fit::WholeName : Fit::Word;
  const auto starts = [&](const std::string& stem) { return !words.empty() && words[0].starts_with(stem); };
  return std::ranges::any_of(split(axis.stems, " "), starts) ? Fit::Stem : Fit::None;
}

void warnOfGuess(std::size_t column, const Axis& axis, Warnings& warnings) {
  warnings.push_back(
      fmt::format("column {0} is taken as {1}; name one {1} to choose", column + 1, axis.letter));
}

/// The column that fits each axis best; past the last where none does.
Columns namedColumns(Names names, Warnings& warnings) {
  Columns columns{};
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    std::vector<Fit> fits;
    for (const std::string& name : names) fits.push_back(fitOf(name, kAxisNames[axis]));
    const auto best = std::ranges::max_element(fits);
    columns[axis] = *best == Fit::None ? names.size() : best - fits.begin();
    if (*best == Fit::None) continue;
    const bool hasRival = std::ranges::count(fits, Fit::None) + 1 < std::ssize(fits);
    if (hasRival && *best != Fit::Letter) warnOfGuess(columns[axis], kAxisNames[axis], warnings);
    names[columns[axis]].clear();
  }
  return columns;
}

/// None if the names do not tell. Names that are out of step with the fields count only at the start.
std::optional<Columns> columnsOf(const Names& names, bool isInStep, Warnings& warnings) {
  auto [x, y, z] = namedColumns(names, warnings);
  if (std::max(x, y) == names.size() || (!isInStep && std::max({x, y, z}) >= kAxes)) return std::nullopt;
  if (z == names.size()) {
    for (z = std::max(x, y); z == x || z == y;) z = (z + 1) % names.size();
    if (names.size() > kAxes) warnOfGuess(z, kAxisNames[2], warnings);
  }
  return Columns{x, y, z};
}

/// A unit in brackets belongs to the name before it.
Names splitAtSpaces(std::string_view line) {
  Names names;
  for (const std::string& field : split(line, kAnySeparator, CSLT_HONOURSTRINGS)) {
    if (names.empty() || field.find_first_of("([") != 0) names.emplace_back();
    names.back() += field;
  }
  return names;
}

/// The names, and whether there are as many as the point has fields. A name may be empty or hold spaces.
std::pair<Names, bool> namesOf(std::string_view line, std::string_view point) {
  line.remove_prefix(std::min(line.find_first_not_of("#/ "), line.size()));
  for (const char* separator : {"\t", ";", ","}) {
    Names names = split(line, separator, CSLT_HONOURSTRINGS | CSLT_ALLOWEMPTYTOKENS);
    const std::size_t fields = split(point, separator, CSLT_ALLOWEMPTYTOKENS).size();
    if (names.size() >= kAxes && names.size() == fields) return {std::move(names), true};
  }
  Names names = splitAtSpaces(line);
  const bool isInStep =
      names.size() == split(point, kAnySeparator).size() || names.size() == split(point, " \t;").size();
  return {std::move(names), isInStep};
}

/// GDAL takes anything for an XYZ grid once it sees the names, and then no other format is tried.
bool isPoint(const std::string& line) {
  const bool isComment = line.find_first_of("!#/@") == 0;
  return !isComment && std::cmp_greater_equal(
                           std::ranges::count_if(split(line, kAnySeparator), TextNumbers::isNumber), kAxes);
}

using Fields = std::vector<std::string_view>;

constexpr std::ptrdiff_t kPointNumbers = 3;

void splitFields(std::string_view line, std::string_view separators, Fields& fields) {
  fields.clear();
  for (std::size_t end = 0, start = 0; (start = line.find_first_not_of(separators, end)) != line.npos;) {
    end = line.find_first_of(separators, start);
    fields.push_back(line.substr(start, end - start));
  }
}

/// A comma is part of a number only where the fields stand apart without it.
void splitPoint(std::string_view line, Fields& fields) {
  splitFields(line, " \t;\x1a", fields);
  const auto isList = [](std::string_view field) {
    return field.ends_with(',') || std::ranges::count(field, ',') > 1;
  };
  if (std::ssize(fields) < kPointNumbers || std::ranges::any_of(fields, isList))
    splitFields(line, " \t;\x1a,", fields);
}

/// Holds each line to the pattern of the first point. A column that starts as text is a label, unless it
/// is an axis.
class Points {
 public:
  explicit Points(const std::string& fileName) : fileName_(fileName), numbers_(fileName) {}

  /// The names are those of an `XyzHeader`.
  void name(const Fields& names) {
    isAxis_.clear();
    for (const std::string_view name : names) isAxis_.push_back(name != XyzHeader::kOtherName);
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

std::optional<XyzHeader> xyzHeaderOf(std::string_view text) {
  const Names lines = split(text, "\r\n");
  if (lines.size() < 2 || isPoint(lines[0]) || !isPoint(lines[1])) return std::nullopt;
  const auto [names, isInStep] = namesOf(lines[0], lines[1]);
  if (names.size() < kAxes || std::ranges::any_of(names, TextNumbers::isNumber)) return std::nullopt;

  XyzHeader header;
  const std::optional<Columns> named = columnsOf(names, isInStep, header.warnings);
  if (!named && text.starts_with('/')) return std::nullopt;  // A comment, which GDAL skips.
  if (!named) header.warnings = {"its first three columns are taken as x, y and z; name them so to choose"};
  const Columns columns = named.value_or(kFirstColumns);
  std::vector<std::string_view> plain(std::ranges::max(columns) + 1, XyzHeader::kOtherName);
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    plain[columns[axis]] = kAxisNames[axis].letter;
    if (!hasAny(wordsOf(names[columns[axis]]), kOtherUnits)) continue;
    header.warnings.push_back(
        fmt::format("the unit in the name of column {} is not applied; set {} to suit it", columns[axis] + 1,
                    axis == 2 ? "heightmap.unit or exaggeration" : "spacing"));
  }
  header.line = fmt::format("{}", fmt::join(plain, " "));
  return header;
}

void checkXyzText(GDALDataset& raster) {
  constexpr int kMaxLineLength = 1 << 12;
  const std::string fileName = CPLGetFilename(raster.GetDescription());
  const OpenFile file = openUnpacked(std::string(kTextView) + raster.GetDescription());
  Points points(fileName);
  Fields fields;
  bool mayBeHeader = true;
  std::uint64_t line = 0;
  while (const char* const text = CPLReadLine2L(file.get(), kMaxLineLength, nullptr)) {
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
