#pragma once

#include <optional>
#include <string>

#include "raster/geo_transform.hpp"

class GDALDataset;

namespace meshkiln::gdal {

/// None for a bare image.
std::optional<GeoTransform> transformOf(GDALDataset& raster);

/// The coordinate system as WKT; empty if there is none.
std::string crsOf(GDALDataset& raster);

/// `axisUnit`, as a netCDF axis spells it, stands in for a coordinate system.
CoordinateUnit coordinateUnitOf(GDALDataset& raster, const GeoTransform& grid, const std::string& axisUnit);

}  // namespace meshkiln::gdal
