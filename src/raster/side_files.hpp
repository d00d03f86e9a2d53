#pragma once

#include "raster/raster.hpp"

namespace meshkiln {

/// Applies the files beside a raster that its reader passed over: a world file, an .aux.xml and a .prj.
/// GDAL is loaded only if there is one. Throws an InputError for one that is damaged.
void readSideFiles(Raster& raster, const HeightmapOptions& options);

}  // namespace meshkiln
