#pragma once

#include <cstdint>
#include <memory>

#include "format/formats.hpp"
#include "format/stl/stl_layout.hpp"

namespace meshkiln {

inline constexpr std::uint64_t kMaxStlBytes = stlBytes(kMaxStlFacets);

/// Binary STL: the triangles of all meshes, each with the normal that its corners give it.
/// Throws an InputError rather than pass `kMaxStlBytes`.
std::unique_ptr<MeshWriter> startStlWriter(const WriterContext& context);

std::uint64_t leastStlBytes(const Content& content);

}  // namespace meshkiln
