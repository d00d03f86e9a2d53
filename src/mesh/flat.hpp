#pragma once

#include "mesh/mesh.hpp"

namespace meshkiln {

/// Gives every face of `shared` its own vertices in `flat`, whose memory is reused, and with
/// `withNormals` one normal. A quad's is the area-weighted mean of its two triangles'.
void flatten(const Mesh& shared, bool withNormals, Mesh& flat);

}  // namespace meshkiln
