#pragma once

#include "build/chunk_builder.hpp"
#include "build/ledger.hpp"

namespace meshkiln {

/// Writes the job's chunks to its destination, if it has one.
void writeMeshes(Job& job, Ledger& ledger);

/// Keeps the chunks that are right already. The others' files appear as each is done, or, while a heightmap
/// may still prove damaged, at the end.
void writeFolder(Job& job, Ledger& ledger);

using TakeChunk = std::function<void(const BuiltChunk&, std::uint32_t index, std::size_t slot)>;

/// `inParallel`, if set, gets each chunk on the thread that built it; then `inOrder` does. Neither gets
/// one that is all void.
void buildChunks(Job& job, std::span<const std::uint32_t> chunks, const TakeChunk& inParallel,
                 const TakeChunk& inOrder);

/// For a run that found no mesh: refuses it if it looked at every chunk.
void checkSomeChunkIsLeft(const Job& job);

}  // namespace meshkiln
