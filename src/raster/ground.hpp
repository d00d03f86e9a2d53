#pragma once

#include <string>

#include "base/error.hpp"
#include "mesh/lattice.hpp"
#include "raster/gdal_interface.hpp"

namespace meshkiln {

struct GroundSpacing {
  double x = 1;  // Metres between columns.
  double z = 1;  // Metres between rows.
};

/// Takes a grid with no coordinate system to be in degrees if it looks so, and warns of that and of a
/// rotation.
gdal::GeoTransform settleGeoTransform(gdal::GeoTransform placement, const Region& whole,
                                      const std::string& name, const Warn& warn);

/// The size on the ground of the pixel at the centre of `window`. Throws an InputError if it has none.
GroundSpacing groundSpacing(const gdal::GeoTransform& placement, const Region& window,
                            const std::string& name);

}  // namespace meshkiln
