#pragma once

#include <memory>
#include <string>

#include "raster/row_stream.hpp"

namespace meshkiln {

/// The same ground with other counts of samples (from 2), corner on corner. Rows are resampled first, then
/// columns; an axis whose count stays is left alone. `name` is for the error if only voids are left.
/// The values are part of the preset format: docs/heightmaps.md defines them.
std::unique_ptr<RowStream> resampled(std::unique_ptr<RowStream> source, int columns, int rows,
                                     std::string name);

}  // namespace meshkiln
