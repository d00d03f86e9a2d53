#pragma once

#include <optional>
#include <string>
#include <vector>

#include "raster/gdal/grid_axis.hpp"
#include "raster/gdal/table_format.hpp"

namespace meshkiln::gdal {

/// A table of points, and the grid that they lie on.
struct TableGrid {
  std::string path;
  TableFormat format;
  GridAxis x, y;
  bool isPositiveDown = false;  // Depths, and most of them above 0.
  bool isInRasterOrder = true;  // By rows, from the north-west.
  bool hasVoids = false;
  bool fitsBytes = true;  // The heights are whole numbers from 0 to 255.
};

/// Reads the whole file, and keeps no point. None if it is no table; an InputError if it is no grid.
std::optional<TableGrid> tableGridOf(const std::string& path);

/// Reads the file again, into rows from the north-west. A void is NaN.
std::vector<float> heightsOf(const TableGrid& grid);

}  // namespace meshkiln::gdal
