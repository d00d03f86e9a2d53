#pragma once

#include "simplify/half_edge_mesh.hpp"
#include "simplify/tolerance.hpp"
#include "simplify/triangulation.hpp"

namespace meshkiln {

/// Memory that one thread reuses from chunk to chunk. What it held has no effect on a result.
struct SimplifyScratch {
  adaptive::HalfEdgeMesh mesh;
};

/// Few triangles that cover exactly what `fullResolution` covers, within `tolerance.maxError` of each of its
/// samples. Every sample on a hole's rim is a vertex. Chunks whose tolerances have the same border meet
/// exactly. `region` has 2 x 2 to 2^29 samples, and `heights` reaches `apronFor(pinches)` past it.
Triangulation simplify(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                       const Tolerance& tolerance, SimplifyScratch& scratch, Pinches pinches = Pinches::Keep);

}  // namespace meshkiln
