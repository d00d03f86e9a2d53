#pragma once

// Heights as the pixels of a height map: 0 to 1 spans low to high, whatever the exaggeration.

#include "image/image.hpp"
#include "terrain/shaping.hpp"

namespace meshkiln {

/// 16-bit grey. A void is 0.
Image shortHeightMap(const HeightWindow& heights, const Region& region, const Shaping& shaping);

/// A pixel's four bytes are a little-endian float. A void is NaN.
Image floatHeightMap(const HeightWindow& heights, const Region& region, const Shaping& shaping);

}  // namespace meshkiln
