#pragma once

class GDALDataset;

namespace meshkiln::gdal {

/// Throws an InputError if a file is shorter than its header promises. GDAL would often read zeros.
void checkLength(GDALDataset& raster);

}  // namespace meshkiln::gdal
