#pragma once

#include "format/read_faults.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

/// One mesh for each object, or for each group in a file without objects. Bare vertices are points.
void readObj(const std::filesystem::path& path, const ReadSink& sink, Faults& faults);

}  // namespace meshkiln
