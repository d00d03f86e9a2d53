#pragma once

class GDALDataset;

namespace meshkiln::gdal {

/// Throws an InputError for an XYZ grid that GDAL would misread. It takes a word for 0 and "1,200.5" for 1,
/// and in a grid of small whole numbers a missing point for one at height 0.
void checkXyzText(GDALDataset& raster);

}  // namespace meshkiln::gdal
