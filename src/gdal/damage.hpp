#pragma once

// GDAL reads some damaged files without a word, and gives zeros or stale rows for what is missing.
// These checks throw an InputError instead.

class GDALDataset;

namespace meshkiln::gdal {

/// Holds the file's length against what its header promises.
void checkLength(GDALDataset& raster);

/// Reads as much as it takes to see that the file is whole: of an Esri grid or an archive's member, all.
void checkContent(GDALDataset& raster, bool isInMosaic);

}  // namespace meshkiln::gdal
