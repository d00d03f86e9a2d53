#pragma once

// GDAL reads some damaged files without a word, and gives zeros or stale rows for what is missing.
// These checks throw an InputError instead.

class GDALDataset;

namespace meshkiln::gdal {

class Messages;

/// For what GDAL said as it opened or described a file.
void checkComplaints(const Messages& messages);

/// GDAL passes over a side file that it cannot read.
void checkSideFiles(GDALDataset& raster);

/// Reads as much as it takes to see that the file is whole: of an Esri grid or an archive's member, all.
void checkContent(GDALDataset& raster, bool isInMosaic);

}  // namespace meshkiln::gdal
