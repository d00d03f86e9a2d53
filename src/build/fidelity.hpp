#pragma once

// Whether the files can hold the ground that was asked for.

#include "build/job.hpp"

namespace meshkiln {

void warnOfVoidsInHeightMap(const Job& job, const MapRequest& map);

/// Warns where positions do not fit in floats.
void warnOfRounding(const Job& job);

}  // namespace meshkiln
