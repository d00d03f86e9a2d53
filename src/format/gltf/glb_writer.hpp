#pragma once

#include <cstdint>
#include <memory>

#include "format/mesh_writer.hpp"

namespace meshkiln {

/// The header gives the file's length in 32 bits.
inline constexpr std::uint64_t kMaxGlbBytes = 0xFFFF'FFFF;

/// One file that holds everything. The writer throws an InputError rather than pass `kMaxGlbBytes`.
std::unique_ptr<MeshWriter> startGlbWriter(const WriterContext& context);

}  // namespace meshkiln
