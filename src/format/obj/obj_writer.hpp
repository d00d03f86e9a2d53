#pragma once

#include <cstdint>
#include <memory>

#include "format/formats.hpp"

namespace meshkiln {

/// OBJ with STEM.mtl and the images beside it; in a stream, with no materials. Offsets are ignored.
std::unique_ptr<MeshWriter> startObjWriter(const WriterContext& context);

std::uint64_t leastObjBytes(const Content& content);

}  // namespace meshkiln
