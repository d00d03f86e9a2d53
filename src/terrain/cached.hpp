#pragma once

#include "terrain/height_field.hpp"

namespace meshkiln {

/// For a source that is quick only when whole rows are read from north to south. It is asked for bands of
/// whole rows, by one thread at a time. The cache holds 4 MiB, or twice the height of the tallest region
/// that was read, so a pass over the chunks in their order loads each band once.
HeightField cached(const HeightField& source);

}  // namespace meshkiln
