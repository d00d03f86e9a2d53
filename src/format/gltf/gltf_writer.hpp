#pragma once

#include <memory>

#include "format/mesh_writer.hpp"

namespace meshkiln {

/// JSON with STEM.bin and the images beside it; in a stream, with all of them inside it.
std::unique_ptr<MeshWriter> startGltfWriter(const WriterContext& context);

}  // namespace meshkiln
