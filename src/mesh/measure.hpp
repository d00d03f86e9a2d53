#pragma once

#include <cstdint>
#include <vector>

#include "mesh/mesh.hpp"

namespace meshkiln {

/// How often a fault occurs.
struct Occurrences {
  std::uint64_t count = 0;
  std::size_t first = 0;  // A triangle or a vertex, from 0.
};

/// An edge that a triangle runs along and no triangle of the same mesh runs back. In world space.
struct OpenEdge {
  glm::dvec3 from;
  glm::dvec3 to;
};

struct SurfaceMeasures {
  Occurrences degenerate;       // Triangles without area.
  Occurrences reversed;         // Triangles wound against their normals.
  Occurrences clashes;          // Edges that both their triangles run the same way, neither being `reversed`.
  Occurrences invertedNormals;  // Vertices whose normal points into a surface that is otherwise right.
  std::vector<OpenEdge> border;
};

/// `mesh` holds triangles, with finite values. Equal positions count as one.
SurfaceMeasures measureSurface(const Mesh& mesh);

/// True if the borders of some meshes close each other: every edge is run as often one way as the other.
/// Coordinates that differ by no more than `slack` may count as equal, unless that makes an edge vanish.
bool isClosed(std::vector<OpenEdge> borders, double slack);

/// A triangle's normal times twice its area.
glm::dvec3 areaVector(const Mesh& mesh, std::size_t triangle);

}  // namespace meshkiln
