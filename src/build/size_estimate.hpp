#pragma once

// The size of a single file, where only building its chunks can tell: a few of them are built beforehand.

#include "build/job.hpp"
#include "build/plan.hpp"

namespace meshkiln {

struct SampleBytes {
  std::uint64_t header = 0;             // What the file of the whole plan takes before its first chunk.
  std::vector<std::uint64_t> chunks{};  // What each chunk of the sample added, in order; none for a void one.
};

struct SizeEstimate {
  double likely = 0;  // Bytes.
  double least = 0;   // Too high for about one sample in a thousand, however uneven the world is.
};

/// `sampled` of the file's `chunks` were built, counting those that were void.
SizeEstimate estimateFileSize(SampleBytes bytes, std::size_t sampled, std::size_t chunks);

/// Refuses a file that will be far over its format's limit. Calls `measure` only if it could be over, and
/// for much of the plan only while it seems to be.
void checkEstimatedSize(const Job& job, const Plan& plan,
                        const std::function<SampleBytes(const Plan&)>& measure);

}  // namespace meshkiln
