#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

class GDALDataset;

namespace meshkiln::gdal {

/// An XYZ grid's line of column names, put as GDAL needs it. GDAL refuses a name such as `elev_m`, and
/// takes `lat,lon,elevation` for x, y and z.
struct XyzHeader {
  static constexpr std::string_view kOtherName = "other";

  std::string line;  // x, y and z once each, and `kOtherName` for columns before the last.
  std::vector<std::string> warnings;
};

/// None unless `text` starts with a line of three or more names, and then a point.
std::optional<XyzHeader> xyzHeaderOf(std::string_view text);

/// Throws an InputError for an XYZ grid that GDAL would misread. It takes a word for 0 and "1,200.5" for 1,
/// and in a grid of small whole numbers a missing point for one at height 0.
void checkXyzText(GDALDataset& raster);

}  // namespace meshkiln::gdal
