#pragma once

// Tables of points are a driver, so that archives, side files and mosaics serve them as they do any raster.

class GDALDataset;
class GDALOpenInfo;

namespace meshkiln::gdal {

inline constexpr const char* kTableDriver = "PointTable";

/// The driver's open function. Null if the file is no table, or is a faulty one, which is then reported.
GDALDataset* openTable(GDALOpenInfo* request);

/// A mosaic places a member's rows as GDAL's own XYZ driver gave them to its author. Throws an InputError for
/// a table of which that driver makes another raster than ours.
void checkTableInMosaic(GDALDataset& table);

}  // namespace meshkiln::gdal
