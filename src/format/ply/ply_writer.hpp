#pragma once

#include <cstdint>
#include <memory>

#include "format/formats.hpp"

namespace meshkiln {

/// Binary PLY: the vertices of all meshes, then their faces or edges. Points are vertices alone.
/// All meshes have the same attributes, and all are faces, all lines or all points.
/// Throws an InputError rather than pass the 2^31 - 1 vertices that an index can name.
std::unique_ptr<MeshWriter> startPlyWriter(const WriterContext& context);

std::uint64_t leastPlyBytes(const Content& content);

}  // namespace meshkiln
