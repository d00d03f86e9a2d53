#pragma once

#include <cstdint>
#include <string_view>

#include "format/mesh_writer.hpp"

namespace meshkiln {

/// The JSON of a GLB that keeps to `outline` is never longer than this.
std::uint64_t mostGlbJsonBytes(const FileOutline& outline, std::string_view generator,
                               bool compressed = false);

}  // namespace meshkiln
