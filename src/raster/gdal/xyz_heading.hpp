#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace meshkiln::gdal {

/// An XYZ grid's line of column names, put as GDAL needs it. GDAL refuses a name such as `elev_m`, and
/// takes `lat,lon,elevation` for x, y and z.
struct XyzHeading {
  static constexpr std::string_view kOtherName = "other";

  std::string line;  // x, y and z once each, and `kOtherName` for columns before the last.
  std::vector<std::string> warnings;
};

/// None unless `text` starts with a line of three or more names, and then a point.
std::optional<XyzHeading> xyzHeadingOf(std::string_view text);

}  // namespace meshkiln::gdal
