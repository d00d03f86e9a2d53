#pragma once

// What a job will take. These are lower bounds, since refusals rest on them, and so are 0 where holes or an
// adaptive mesh leave the size open.

#include <cstdint>

#include "build/job.hpp"
#include "build/plan.hpp"

namespace meshkiln {

/// Of a single file that holds the whole plan.
std::uint64_t leastBytesInOneFile(const Job& job, const Plan& plan);

/// The one upper bound, and a rough one: the same file if nothing were simplified, cut out or compressed.
std::uint64_t maxBytesInOneFile(const Job& job, const Plan& plan);

/// Of chunks that each have a file, and add up to `counts`.
std::uint64_t leastBytesInOwnFiles(const Job& job, std::uint64_t chunks, const GridCounts& counts);

/// Of a file that holds this mesh.
std::uint64_t leastBytesOf(const Job& job, const Mesh& mesh);

/// Held for the chunks in flight.
std::uint64_t leastChunkMemory(const Job& job, const Plan& plan);

/// For one baked texture, and its rows as they are filtered for the PNG.
std::uint64_t leastBakeMemory(const Scene& scene);

/// For a writer, of a file with up to `meshes` meshes.
FileOutline outlineOf(const Job& job, std::uint64_t meshes, std::uint64_t leastBytes);

}  // namespace meshkiln
