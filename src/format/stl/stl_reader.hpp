#pragma once

#include "format/read_faults.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

/// Binary STL as one mesh, or text as one for each solid. A facet's corners are vertices of its own,
/// with its normal.
void readStl(const std::filesystem::path& path, const ReadSink& sink, Faults& faults);

}  // namespace meshkiln
