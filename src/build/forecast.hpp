#pragma once

// What a job will take. Sizes are lower bounds, since refusals rest on them.

#include <cstdint>

#include "build/job.hpp"

namespace meshkiln {

/// False where holes or simplifying leave an unknown part of the grid.
bool isWholeGrid(const Job& job);

/// Of all this run's mesh files together.
std::uint64_t leastOutputBytes(const Job& job);

/// Of the largest chunk's file, in a folder.
std::uint64_t leastChunkFileBytes(const Job& job);

/// Held for the chunks in flight.
std::uint64_t leastChunkMemory(const Job& job);

/// For one baked texture, and its rows as they are filtered for the PNG.
std::uint64_t leastBakeMemory(const Job& job);

/// Of the single file that holds every chunk.
FileOutline outlineOfAll(const Job& job);

FileOutline outlineOfAllColliders(const Job& job);

/// Of one of a folder's files.
FileOutline outlineOf(const Job& job, const Mesh& first, std::uint64_t meshes);

}  // namespace meshkiln
