#pragma once

#include <string>

namespace meshkiln::gdal {

/// The least length of a file in one of the first netCDF formats, whose library reads zeros past the end and
/// does not tell where a variable lies. 0 for any other file.
double classicNetcdfLength(const std::string& name);

}  // namespace meshkiln::gdal
