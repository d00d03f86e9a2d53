#include "simplify/network.hpp"

namespace meshkiln::adaptive {
namespace {

/// A side of the polygon that a new vertex is joined to.
struct Side {
  std::uint32_t from;
  std::uint32_t to;
  Edge outside;
};

Side sideOf(const Network& network, Edge edge) {
  return {network.origin(edge), network.origin(next(edge)), network.twin(edge)};
}

/// Fills `changed`, which holds the faces to use first, with one face from each side to the newest vertex.
template <std::size_t Count>
void buildFan(Network& network, const std::array<Side, Count>& sides) {
  const auto hub = static_cast<std::uint32_t>(network.vertices.size() - 1);
  std::vector<std::uint32_t>& fan = network.changed;
  while (fan.size() < Count) {
    fan.push_back(network.faceCount());
    network.faces.emplace_back();
  }
  for (std::size_t i = 0; i < Count; ++i) {
    network.setCorners(fan[i], sides[i].from, sides[i].to, hub);
    network.join(edgeOf(fan[i]), sides[i].outside);
    network.join(edgeOf(fan[i], 1), edgeOf(fan[(i + 1) % Count], 2));
  }
  if (sides.back().to == sides.front().from) return;
  network.join(edgeOf(fan.front(), 2), kNone);
  network.join(edgeOf(fan.back(), 1), kNone);
}

void splitEdge(Network& network, Edge edge) {
  const Side first = sideOf(network, next(edge)), second = sideOf(network, previous(edge));
  const Edge twin = network.twin(edge);
  if (twin == kNone) return buildFan(network, std::array{first, second});
  network.changed.push_back(faceOf(twin));
  buildFan(network, std::array{first, second, sideOf(network, next(twin)), sideOf(network, previous(twin))});
}

void split(Network& network, std::uint32_t face, Point point) {
  network.changed.assign(1, face);
  for (Edge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
    if (twiceArea(network.start(edge), network.start(next(edge)), point) == 0)
      return splitEdge(network, edge);
  }
  buildFan(network, std::array{sideOf(network, edgeOf(face, 0)), sideOf(network, edgeOf(face, 1)),
                               sideOf(network, edgeOf(face, 2))});
}

}  // namespace

void Network::reset(Point last) {
  vertices = {{{0, 0}}, {{last.x, 0}}, {{0, last.y}}, {last}};
  faces = {{.corners = {0, 2, 3}}, {.corners = {3, 1, 0}}};
  join(edgeOf(0, 2), edgeOf(1, 2));
}

void Network::flip(Edge edge) {
  const Edge other = twin(edge);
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

void Network::insert(std::uint32_t face, const Vertex& vertex, const Metric& metric) {
  vertices.push_back(vertex);
  split(*this, face, vertex);
  // Each face of the fan has the new vertex as its last corner, before a flip and after it.
  for (std::size_t i = 0; i < changed.size();) {
    const std::uint32_t inner = changed[i];
    const Edge outer = faces[inner].twins[0];
    if (outer != kNone &&
        metric.inCircle(corner(inner, 0), corner(inner, 1), vertex, start(previous(outer)))) {
      flip(edgeOf(inner));
      changed.push_back(faceOf(outer));
    } else {
      ++i;
    }
  }
}

std::uint32_t Network::locate(std::uint32_t face, Point point, std::uint32_t steps) const {
  for (; steps > 0; --steps) {
    Edge edge = edgeOf(face);
    while (edge < edgeOf(face, 3) && twiceArea(start(edge), start(next(edge)), point) >= 0) ++edge;
    if (edge == edgeOf(face, 3)) return face;
    if (twin(edge) == kNone) break;
    face = faceOf(twin(edge));
  }
  return kNone;
}

}  // namespace meshkiln::adaptive
