#pragma once

#include <filesystem>

#include "raster/gdal_interface.hpp"

namespace meshkiln {

/// Loads the GDAL module: the file that MESHKILN_GDAL_MODULE names, or else the one beside the executable or
/// in ../lib/meshkiln. It stays loaded. Throws an InputError that starts with `wantedFor`.
const gdal::Interface& loadGdalModule(const std::filesystem::path& wantedFor);

}  // namespace meshkiln
