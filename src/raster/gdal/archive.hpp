#pragma once

#include <string>
#include <vector>

namespace meshkiln::gdal {

/// The names, within `folder`, of up to two rasters that are no part of another.
std::vector<std::string> firstRastersIn(const std::string& folder);

}  // namespace meshkiln::gdal
