#pragma once

#include "build/job.hpp"

namespace meshkiln {

/// All chunks, or the shard's. Refuses too many.
std::vector<std::uint32_t> chunksOfRun(const Job& job);

/// Refuses a job that is sure to pass a limit or to fill memory or the disk, and warns of one whose
/// positions do not fit in floats. Writes nothing.
void preflight(const Job& job);

/// Part of `preflight`, unless the range of the heights is still unknown.
void warnOfRounding(const Preset& preset, const Warn& warn);

}  // namespace meshkiln
