#pragma once

#include <string_view>

// GDAL does not know a text grid in UTF-16, or one that starts with a byte-order mark, a blank, or column
// names other than its own. Such a file is opened through a file system that shows it plain, so that its side
// files and the mosaics that name it still work.

class GDALDataset;
class GDALOpenInfo;

namespace meshkiln::gdal {

inline constexpr std::string_view kTrimmedPrefix = "/vsitrimmed/";

void installTrimmedFileSystem();

/// A driver's open function. Null unless the file is such a grid.
GDALDataset* openTrimmedGrid(GDALOpenInfo* request);

}  // namespace meshkiln::gdal
