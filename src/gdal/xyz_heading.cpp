#include "gdal/xyz_heading.hpp"

#include <cpl_string.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "gdal/text_numbers.hpp"

namespace meshkiln::gdal {
namespace {

using Names = std::vector<std::string>;
using Words = std::initializer_list<std::string_view>;

constexpr std::size_t kAxes = 3;

/// A name may hold spaces where something else separates the names.
Names namesOf(std::string line) {
  line.erase(0, line.find_first_not_of("# "));
  const std::string separators = line.find_first_of("\t;,") == std::string::npos ? " " : "\t;,";
  const CPLStringList fields(CSLTokenizeString2(
      line.c_str(), separators.c_str(), CSLT_HONOURSTRINGS | CSLT_STRIPLEADSPACES | CSLT_STRIPENDSPACES));
  Names names;
  if (line.find_first_of(";,") == 0) names.emplace_back();  // A data frame's row numbers have no name.
  for (int index = 0; index < fields.size(); ++index) {
    const std::string_view field = fields[index];
    if (names.empty() || field.find_first_of("([") != 0) names.emplace_back();
    names.back() += field;
  }
  return names;
}

bool hasWord(std::string name, Words words) {
  std::ranges::transform(name, name.begin(), [](char letter) {
    const char lower = static_cast<char>(letter | 0x20);
    return lower >= 'a' && lower <= 'z' ? lower : ' ';
  });
  return std::ranges::any_of(words, [&](std::string_view word) {
    return fmt::format(" {} ", name).find(fmt::format(" {} ", word)) != std::string::npos;
  });
}

/// The first column with one of `words` in its name; past the last if there is none.
std::size_t columnOf(const Names& names, Words words) {
  return std::ranges::find_if(names, [&](const std::string& name) { return hasWord(name, words); }) -
         names.begin();
}

std::array<std::size_t, kAxes> axesOf(Names names, std::vector<std::string>& warnings) {
  const auto take = [&](Words words) {
    const std::size_t column = columnOf(names, words);
    if (column < names.size()) names[column].clear();
    return column;
  };
  const std::size_t x = take({"x", "lon", "long", "lng", "longitude", "east", "easting", "eastings"});
  const std::size_t y = take({"y", "lat", "latitude", "north", "northing", "northings"});
  std::size_t z = take({"z", "alt", "altitude", "elev", "elevation", "height", "heights"});
  if (std::max(x, y) == names.size()) {
    warnings.emplace_back("its first three columns are taken as x, y and z; name them so to choose");
    return {0, 1, 2};
  }
  if (z < names.size()) return {x, y, z};
  for (z = std::max(x, y); z == x || z == y;) z = (z + 1) % names.size();
  if (names.size() > kAxes)
    warnings.push_back(fmt::format("column {} is taken as the height; name one z to choose", z + 1));
  return {x, y, z};
}

/// GDAL takes anything for an XYZ grid once it sees the names, and then no other format is tried.
bool isPoint(const std::string& line) {
  const CPLStringList fields(CSLTokenizeString2(line.c_str(), " \t;,", 0));
  const std::span all(fields.List(), static_cast<std::size_t>(fields.size()));
  return std::cmp_greater_equal(std::ranges::count_if(all, TextNumbers::isNumber), kAxes);
}

}  // namespace

std::optional<XyzHeading> xyzHeadingOf(std::string_view text) {
  if (text.starts_with('/')) return std::nullopt;  // GDAL skips that line as a comment.
  const CPLStringList lines(CSLTokenizeString2(std::string(text).c_str(), "\r\n", 0));
  if (lines.size() < 2 || !isPoint(lines[1])) return std::nullopt;
  const Names names = namesOf(lines[0]);
  const auto isData = [](std::string_view name) {
    return TextNumbers::isNumber(name.substr(0, name.find(' ')));
  };
  if (names.size() < kAxes || std::ranges::any_of(names, isData)) return std::nullopt;

  XyzHeading heading;
  Names plain(names.size(), std::string(XyzHeading::kOtherName));
  char axis = 'x';
  for (const std::size_t column : axesOf(names, heading.warnings)) {
    plain[column] = axis++;
    if (!hasWord(names[column], {"ft", "feet", "ftus", "usft", "km", "cm", "mm"})) continue;
    heading.warnings.push_back(
        fmt::format("the unit in the name of column {} is not applied; set {} to suit it", column + 1,
                    plain[column] == "z" ? "heightmap.unit or exaggeration" : "spacing"));
  }
  heading.line = fmt::format("{}", fmt::join(plain, " "));
  return heading;
}

}  // namespace meshkiln::gdal
