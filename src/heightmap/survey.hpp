#pragma once

#include "base/workers.hpp"
#include "heightmap/row_store.hpp"
#include "heightmap/source.hpp"

namespace meshkiln {

/// Decodes the whole crop, in parallel where the file allows. If there is a `store`, it gets the rows north
/// first.
HeightFacts surveySource(const HeightSource& source, RowStore* store, Workers& workers);

}  // namespace meshkiln
