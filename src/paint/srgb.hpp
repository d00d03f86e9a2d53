#pragma once

#include <cstdint>
#include <span>

#include "paint/batch.hpp"

namespace meshkiln {

/// The linear light, 0..1, of every sRGB code of `depth` bits: 8 or 16.
std::span<const float> linearOfCodes(int depth);

/// Writes the first `count` linear colours as 8-bit sRGB, three bytes each.
void encodeSrgb(const Batch3& colors, std::size_t count, std::uint8_t* pixels);

}  // namespace meshkiln
