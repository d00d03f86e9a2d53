#pragma once

#include "heightmap/gdal_interface.hpp"

class GDALDataset;

namespace meshkiln::gdal {

bool isPlaced(GDALDataset& raster);

/// The raster's grid and the meaning of its coordinates, if it `isPlaced`.
Placement placementOf(GDALDataset& raster);

}  // namespace meshkiln::gdal
