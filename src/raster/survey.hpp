#pragma once

#include "base/workers.hpp"
#include "raster/row_store.hpp"
#include "raster/source.hpp"

namespace meshkiln {

/// Decodes the whole crop, in parallel where the file allows. If there is a `store`, it gets the rows north
/// first.
RasterStats surveySource(const HeightSource& source, RowStore* store, Workers& workers);

}  // namespace meshkiln
