#pragma once

namespace meshkiln::gdal {

/// Sets GDAL up, once, to read the formats of elevation from local files, and nothing else. A raster can name
/// other rasters, so the limits are put on GDAL itself and hold at any depth.
void setUpDrivers();

}  // namespace meshkiln::gdal
