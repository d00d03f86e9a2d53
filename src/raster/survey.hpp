#pragma once

#include "base/workers.hpp"
#include "raster/sample_store.hpp"
#include "raster/source.hpp"

namespace meshkiln {

/// Decodes whole rows into their place in `window`, in the order in which the file holds them.
void decodeRows(const HeightSource& source, SourceReader& reader, const Region& rows, HeightWindow& window);

/// Decodes the whole crop, in parallel where the file allows, and copies it to `store` if there is one.
RasterStats surveySource(const HeightSource& source, SampleStore* store, Workers& workers);

}  // namespace meshkiln
