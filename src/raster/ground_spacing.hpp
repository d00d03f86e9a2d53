#pragma once

#include <string>

#include "base/error.hpp"
#include "mesh/lattice.hpp"
#include "raster/geo_transform.hpp"

namespace meshkiln {

struct GroundSpacing {
  double x = 1;  // Metres between columns.
  double z = 1;  // Metres between rows.
};

/// For a grid with no coordinate system: whether its cells are tiny and its corners fit longitude and
/// latitude.
bool looksLikeDegrees(const GeoTransform& grid, int columns, int rows);

/// The size on the ground of the pixel at the centre of `window`. Throws an InputError if it has none.
GroundSpacing groundSpacing(const GeoTransform& grid, const CoordinateUnit& unit, const Region& window,
                            const std::string& name);

}  // namespace meshkiln
