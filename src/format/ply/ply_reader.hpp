#pragma once

#include "format/read_faults.hpp"
#include "format/read_meshes.hpp"

namespace meshkiln {

/// One mesh of the faces and triangle strips, and one of the edges; without either, the vertices are
/// points. Normals, UVs and colours are read from vertices only. Other elements are skipped.
void readPly(const std::filesystem::path& path, const ReadSink& sink, Faults& faults);

}  // namespace meshkiln
