#pragma once

#include <cstdint>

#include "paint/batch.hpp"

namespace meshkiln {

/// Writes the first `count` linear colours as 8-bit sRGB, three bytes each.
void encodeSrgb(const Batch3& colors, std::size_t count, std::uint8_t* pixels);

}  // namespace meshkiln
