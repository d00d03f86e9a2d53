#pragma once

#include "terrain/noise.hpp"

namespace meshkiln {

/// One sample as docs/noise.md describes it: in double, point by point, sharing no code with the kernels.
double referenceNoise(const Noise& noise, const Lattice& lattice, int column, int row);

}  // namespace meshkiln
