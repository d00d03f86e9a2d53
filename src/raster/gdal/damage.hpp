#pragma once

// The checked view (file_views.hpp) notices a file that ends among the samples that are read. These checks
// cover what lies outside those reads, and throw an InputError.

class GDALDataset;

namespace meshkiln::gdal {

class Messages;

/// Throws for the first failure among `messages`.
[[noreturn]] void failAsDamaged(const Messages& messages);

/// GDAL only complains of metadata that is cut off, and goes on with no spacing or no voids.
void checkMetadataWasRead(const Messages& messages);

/// GDAL passes over a side file that it cannot read.
void checkSideFiles(GDALDataset& raster);

/// Checks an archive's checksums, the numbers of a text, and under a crop the two ends of the samples.
void checkContent(GDALDataset& raster, bool isInMosaic, bool isCropped);

}  // namespace meshkiln::gdal
