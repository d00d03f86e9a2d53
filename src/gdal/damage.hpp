#pragma once

// GDAL reads some damaged files without a word, and gives zeros or stale rows for what is missing.
// These checks throw an InputError instead.

class GDALDataset;

namespace meshkiln::gdal {

/// Holds the file's length against what its header promises.
void checkLength(GDALDataset& raster);

/// Reads an Esri grid or an archive's member to its end.
void checkContent(GDALDataset& raster);

}  // namespace meshkiln::gdal
