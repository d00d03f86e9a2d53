#pragma once

#include <cstdint>
#include <memory>

#include "format/formats.hpp"

namespace meshkiln {

/// Indices are signed, and span the file.
inline constexpr std::uint64_t kMaxPlyVertices = std::numeric_limits<std::int32_t>::max();

/// Binary PLY: the vertices of all meshes, then their faces or edges. Points are vertices alone.
/// All meshes have the same attributes, and all are faces, all lines or all points.
/// Throws an InputError rather than pass `kMaxPlyVertices`.
std::unique_ptr<MeshWriter> startPlyWriter(const WriterContext& context);

std::uint64_t leastPlyBytes(const Content& content);

}  // namespace meshkiln
