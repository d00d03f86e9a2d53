#pragma once

// Each chunk is simplified alone, in five steps:
//
//   footprint  The full grid's triangles that touch no void.
//   border     Each side becomes a few straight steps. They depend only on that side's samples, the rims that
//              touch it and level 0's error, which is why chunks meet at any two levels.
//   outline    A Delaunay triangulation of the border and the rims, with the holes cut out.
//   refine     Greedy insertion of the worst sample; then slivers are broken up.
//   decimate   Inner vertices go if the gap can be filled within the error.
//
// Orientation and in-circle tests are exact, in integers, so no step depends on the instruction set.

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
