#pragma once

#include <functional>

#include "build/job.hpp"

namespace meshkiln {

/// One pass over parts of the shape, which must come row by row.
struct Pass {
  std::uint64_t count = 0;
  std::function<Region(std::size_t index)> regionAt;
  /// Any number at once. `heights` reach past the region; they are null for a shape that has none.
  std::function<void(std::size_t index, std::size_t slot, const HeightWindow* heights)> produce;
  Workers::Step consume;  // In order.
  bool isLast = false;    // Of the run; only a hint.
};

/// Runs the pass with the terrain's final heights, and reports its progress.
void runPass(const Job& job, const Pass& pass);

/// A pass's `regionAt` for these chunks, which must outlive it.
std::function<Region(std::size_t)> chunkRegions(const Job& job, std::span<const std::uint32_t> chunks);

/// Every chunk's index.
std::vector<std::uint32_t> allChunks(const ChunkPlan& plan);

}  // namespace meshkiln
