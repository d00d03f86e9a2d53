#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "simplify/predicates.hpp"

namespace meshkiln::adaptive {

/// One side of one face, from its corner k to the next, as 4 * face + k.
using HalfEdge = std::uint32_t;
inline constexpr std::uint32_t kNone = 0xFFFFFFFF;

constexpr HalfEdge edgeOf(std::uint32_t face, std::uint32_t corner = 0) {
  return 4 * face + corner;
}
constexpr std::uint32_t faceOf(HalfEdge edge) {
  return edge / 4;
}
// The constants are tables of three 2-bit entries, since a branch here would often be mispredicted.
constexpr HalfEdge next(HalfEdge edge) {
  return (edge & ~3U) | ((0b00'10'01U >> (2 * (edge & 3))) & 3);
}
constexpr HalfEdge previous(HalfEdge edge) {
  return (edge & ~3U) | ((0b01'00'10U >> (2 * (edge & 3))) & 3);
}

struct Vertex : Point {
  float height = 0;
  HalfEdge edge = kNone;  // One that leaves it. Set during decimation only.
};

struct Face {
  std::array<std::uint32_t, 3> corners{kNone, kNone, kNone};  // Counter-clockwise from above.
  std::array<HalfEdge, 3> twins{kNone, kNone, kNone};         // None on a border or a rim.
  float error = 0;                                            // No sample in it is farther away.
  std::uint32_t version = 0;                                  // Rises whenever the corners change.

  bool removed() const { return corners[0] == kNone; }
};

/// A triangulation of samples. A half-edge's twin runs the other way, in the face beside it.
struct HalfEdgeMesh {
  std::vector<Vertex> vertices;
  std::vector<Face> faces;
  std::vector<std::uint32_t> changed;  // The faces around the vertex that was inserted last.

  std::uint32_t origin(HalfEdge edge) const { return faces[faceOf(edge)].corners[edge & 3]; }
  const Vertex& start(HalfEdge edge) const { return vertices[origin(edge)]; }
  HalfEdge twin(HalfEdge edge) const { return faces[faceOf(edge)].twins[edge & 3]; }
  const Vertex& corner(std::uint32_t face, int k) const { return vertices[faces[face].corners[k]]; }
  std::uint32_t faceCount() const { return static_cast<std::uint32_t>(faces.size()); }

  /// Makes two edges twins; `other` may be none.
  void join(HalfEdge edge, HalfEdge other) {
    faces[faceOf(edge)].twins[edge & 3] = other;
    if (other != kNone) faces[faceOf(other)].twins[other & 3] = edge;
  }
  void setCorners(std::uint32_t face, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    faces[face].corners = {a, b, c};
    ++faces[face].version;
  }

  /// Starts again, as the two faces of the rectangle from (0, 0) to `last`.
  void reset(Point last);
  /// Swaps the edge from `a` to `b` for the other diagonal. Its face becomes `a q p`, and its twin's `q b p`.
  ///
  ///     p---b        p---b
  ///     | / |   ->   | \ |
  ///     a---q        a---q
  void flip(HalfEdge edge);
  /// Adds a vertex inside a face or on one of its sides, and flips the edges around it by Delaunay's rule.
  /// Where four points share a circle, the edge that is there stays.
  void insert(std::uint32_t face, const Vertex& vertex, const Metric& metric);
  /// Walks from a face to the one that holds `point`. None if a border or rim is in the way, or after
  /// `steps` faces.
  std::uint32_t locate(std::uint32_t face, Point point, std::uint32_t steps) const;
};

}  // namespace meshkiln::adaptive
