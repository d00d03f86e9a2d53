#include "raster/gdal/xyz_heading.hpp"

#include <cpl_string.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "raster/gdal/text_numbers.hpp"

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

}  // namespace

std::optional<XyzHeading> xyzHeadingOf(std::string_view text) {
  const Names lines = split(text, "\r\n");
  if (lines.size() < 2 || isPoint(lines[0]) || !isPoint(lines[1])) return std::nullopt;
  const auto [names, isInStep] = namesOf(lines[0], lines[1]);
  if (names.size() < kAxes || std::ranges::any_of(names, TextNumbers::isNumber)) return std::nullopt;

  XyzHeading heading;
  const std::optional<Columns> named = columnsOf(names, isInStep, heading.warnings);
  if (!named && text.starts_with('/')) return std::nullopt;  // A comment, which GDAL skips.
  if (!named) heading.warnings = {"its first three columns are taken as x, y and z; name them so to choose"};
  const Columns columns = named.value_or(kFirstColumns);
  std::vector<std::string_view> plain(std::ranges::max(columns) + 1, XyzHeading::kOtherName);
  for (std::size_t axis = 0; axis < kAxes; ++axis) {
    plain[columns[axis]] = kAxisNames[axis].letter;
    if (!hasAny(wordsOf(names[columns[axis]]), kOtherUnits)) continue;
    heading.warnings.push_back(
        fmt::format("the unit in the name of column {} is not applied; set {} to suit it", columns[axis] + 1,
                    axis == 2 ? "heightmap.unit or exaggeration" : "spacing"));
  }
  heading.line = fmt::format("{}", fmt::join(plain, " "));
  return heading;
}

}  // namespace meshkiln::gdal
