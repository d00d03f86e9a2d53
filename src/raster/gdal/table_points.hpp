#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "raster/gdal/table_format.hpp"

namespace meshkiln::gdal {

struct TablePoint {
  double x = 0, y = 0;
  float z = 0;  // NaN for a void.
  std::uint64_t line = 0;
};

/// Reads the table from end to end. Throws an InputError that names the line of a fault.
void forEachPoint(const std::string& path, const TableFormat& format,
                  const std::function<void(const TablePoint&)>& visit);

}  // namespace meshkiln::gdal
