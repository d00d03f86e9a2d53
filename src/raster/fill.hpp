#pragma once

#include <cstdint>
#include <span>

namespace meshkiln {

/// What filling takes at least, the samples included.
inline constexpr std::uint64_t kFillBytesPerSample = 5;

/// Stretches a membrane over the voids of a grid that has at least one valid sample: each becomes the mean of
/// its neighbours. A hole in a plane becomes that plane, and no value leaves the range of the valid ones.
/// The values are part of the preset format.
void fillVoids(std::span<float> values, int columns);

}  // namespace meshkiln
