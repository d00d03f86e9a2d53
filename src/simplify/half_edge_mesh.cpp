#include "simplify/half_edge_mesh.hpp"

namespace meshkiln::adaptive {
namespace {

/// A side of the polygon that a new vertex is joined to.
struct Side {
  std::uint32_t from;
  std::uint32_t to;
  HalfEdge outside;
};

Side sideOf(const HalfEdgeMesh& mesh, HalfEdge edge) {
  return {mesh.origin(edge), mesh.origin(next(edge)), mesh.twin(edge)};
}

/// Joins each side to the newest vertex by a face. Reuses the faces in `mesh.changed`, and adds the new ones.
template <std::size_t Count>
void buildFan(HalfEdgeMesh& mesh, const std::array<Side, Count>& sides) {
  const auto hub = static_cast<std::uint32_t>(mesh.vertices.size() - 1);
  std::vector<std::uint32_t>& fan = mesh.changed;
  while (fan.size() < Count) {
    fan.push_back(mesh.faceCount());
    mesh.faces.emplace_back();
  }
  for (std::size_t i = 0; i < Count; ++i) {
    mesh.setCorners(fan[i], sides[i].from, sides[i].to, hub);
    mesh.join(edgeOf(fan[i]), sides[i].outside);
    mesh.join(edgeOf(fan[i], 1), edgeOf(fan[(i + 1) % Count], 2));
  }
  if (sides.back().to == sides.front().from) return;
  mesh.join(edgeOf(fan.front(), 2), kNone);
  mesh.join(edgeOf(fan.back(), 1), kNone);
}

/// Joins the newest vertex to the face that holds it, and to the next face too if it lies on their edge.
void split(HalfEdgeMesh& mesh, std::uint32_t face, Point point) {
  const auto side = [&](HalfEdge edge) { return sideOf(mesh, edge); };
  mesh.changed.assign(1, face);
  for (HalfEdge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
    if (twiceArea(mesh.start(edge), mesh.start(next(edge)), point) != 0) continue;
    const Side first = side(next(edge)), second = side(previous(edge));
    const HalfEdge twin = mesh.twin(edge);
    if (twin == kNone) return buildFan(mesh, std::array{first, second});
    mesh.changed.push_back(faceOf(twin));
    return buildFan(mesh, std::array{first, second, side(next(twin)), side(previous(twin))});
  }
  buildFan(mesh, std::array{side(edgeOf(face, 0)), side(edgeOf(face, 1)), side(edgeOf(face, 2))});
}

}  // namespace

void HalfEdgeMesh::reset(Point last) {
  vertices = {{{0, 0}}, {{last.x, 0}}, {{0, last.y}}, {last}};
  faces = {{.corners = {0, 2, 3}}, {.corners = {3, 1, 0}}};
  join(edgeOf(0, 2), edgeOf(1, 2));
}

void HalfEdgeMesh::flip(HalfEdge edge) {
  const HalfEdge other = twin(edge);
  const Side bp = sideOf(*this, next(edge)), pa = sideOf(*this, previous(edge));
  const Side aq = sideOf(*this, next(other)), qb = sideOf(*this, previous(other));
  const std::uint32_t one = faceOf(edge), two = faceOf(other);
  setCorners(one, aq.from, aq.to, pa.from);
  setCorners(two, qb.from, qb.to, pa.from);
  join(edgeOf(one, 0), aq.outside);
  join(edgeOf(one, 1), edgeOf(two, 2));
  join(edgeOf(one, 2), pa.outside);
  join(edgeOf(two, 0), qb.outside);
  join(edgeOf(two, 1), bp.outside);
}

void HalfEdgeMesh::insert(std::uint32_t face, const Vertex& vertex, const Metric& metric) {
  vertices.push_back(vertex);
  split(*this, face, vertex);
  // Each face of the fan has the new vertex as its last corner, before a flip and after it.
  for (std::size_t i = 0; i < changed.size();) {
    const std::uint32_t inner = changed[i];
    const HalfEdge outer = faces[inner].twins[0];
    if (outer != kNone &&
        metric.inCircle(corner(inner, 0), corner(inner, 1), vertex, start(previous(outer)))) {
      flip(edgeOf(inner));
      changed.push_back(faceOf(outer));
    } else {
      ++i;
    }
  }
}

std::uint32_t HalfEdgeMesh::locate(std::uint32_t face, Point point, std::uint32_t steps) const {
  for (; steps > 0; --steps) {
    HalfEdge edge = edgeOf(face);
    while (edge < edgeOf(face, 3) && twiceArea(start(edge), start(next(edge)), point) >= 0) ++edge;
    if (edge == edgeOf(face, 3)) return face;
    if (twin(edge) == kNone) break;
    face = faceOf(twin(edge));
  }
  return kNone;
}

}  // namespace meshkiln::adaptive
