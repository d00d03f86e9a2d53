#pragma once

namespace meshkiln::gdal {

/// Sets GDAL up, once, to read local files and nothing else. A raster can name other rasters, so the
/// limits are put on GDAL itself and hold at any depth.
void startLocalOnly();

}  // namespace meshkiln::gdal
