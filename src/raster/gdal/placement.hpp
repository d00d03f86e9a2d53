#pragma once

#include <string>

#include "raster/gdal_interface.hpp"

class GDALDataset;

namespace meshkiln::gdal {

bool isPlaced(GDALDataset& raster);

/// The raster's grid and the meaning of its coordinates, if it `isPlaced`. `groundUnit` stands in for a
/// coordinate system.
GeoTransform placementOf(GDALDataset& raster, const std::string& groundUnit);

}  // namespace meshkiln::gdal
