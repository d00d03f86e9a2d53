#pragma once

#include <functional>

#include "pipeline/job.hpp"

namespace meshkiln {

/// A finished chunk. It is valid only during the call that receives it.
struct BuiltChunk {
  Chunk chunk;
  const Mesh* mesh = nullptr;
  Bounds bounds;
  std::size_t slot = 0;  // Below Workers::slots(); no other chunk in flight has it.
};

using TakeChunk = std::function<void(const BuiltChunk&)>;

/// Builds every chunk. `inParallel`, if set, gets each on the thread that built it; then `inOrder` does.
void buildChunks(const Job& job, const TakeChunk& inParallel, const TakeChunk& inOrder);

/// NAME_X_Z or NAME_FACE_X_Z; NAME alone for the only chunk of a single file.
std::string chunkName(const Job& job, const Chunk& chunk);

}  // namespace meshkiln
