#pragma once

#include "terrain/height_field.hpp"

namespace meshkiln {

/// The same ground with other counts of samples (from 2), corner on corner. Rows are resampled first, then
/// columns; an axis whose count stays is left alone.
/// The values are part of the preset format: docs/heightmaps.md defines them.
HeightField resampled(const HeightField& source, int columns, int rows);

}  // namespace meshkiln
