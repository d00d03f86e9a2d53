#include "simplify/outline.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace meshkiln::adaptive {
namespace {

struct Ranked {
  std::uint64_t rank;
  Point point;
};

/// Moves bit k to bit 2 k.
std::uint64_t spread(std::uint64_t bits) {
  bits = (bits | bits << 16) & 0x0000FFFF0000FFFF;
  bits = (bits | bits << 8) & 0x00FF00FF00FF00FF;
  bits = (bits | bits << 4) & 0x0F0F0F0F0F0F0F0F;
  bits = (bits | bits << 2) & 0x3333333333333333;
  return (bits | bits << 1) & 0x5555555555555555;
}

/// Rounds of doubling size, chosen by a hash, keep the flips few; Z order within a round keeps the walks
/// short (Amenta, Choi and Rote, 2003). No two points have the same rank.
Ranked ranked(Point point) {
  constexpr std::uint64_t kGoldenRatio = 0x9E3779B97F4A7C15;
  const std::uint64_t place = spread(point.x) | spread(point.y) << 1;
  const std::uint64_t mixed = place * kGoldenRatio;
  const std::uint64_t round = 64 - std::countl_zero((mixed ^ mixed >> 32) * kGoldenRatio);
  return {round << 48 | place, point};
}

std::vector<Ranked> inInsertionOrder(const Footprint& footprint, const std::vector<Point>& border) {
  std::vector<Ranked> points;
  const auto add = [&](Point p) {
    const bool isCorner =
        (p.x == 0 || p.x == footprint.columns() - 1) && (p.y == 0 || p.y == footprint.rows() - 1);
    if (!isCorner) points.push_back(ranked(p));
  };
  std::ranges::for_each(border, add);
  for (int y = 0; footprint.hasHoles() && y < footprint.rows(); ++y) {
    for (int x = 0; x < footprint.columns(); ++x) {
      if (footprint.onRim({x, y})) add({x, y});
    }
  }
  std::sort(points.begin(), points.end(), [](const Ranked& a, const Ranked& b) { return a.rank < b.rank; });
  const auto same = [](const Ranked& a, const Ranked& b) { return a.rank == b.rank; };
  points.erase(std::unique(points.begin(), points.end(), same), points.end());
  return points;
}

/// The circle around a cell holds no other sample, so every edge of a rim is a Delaunay edge, but for a tie:
/// a cell with four vertices may have got the diagonal that the grid does not have.
void alignDiagonals(Network& network) {
  for (std::uint32_t face = 0; face < network.faceCount(); ++face) {
    for (Edge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      const auto isAt = [&](Edge other, Point offset) {
        return network.start(other) - network.start(edge) == offset;
      };
      // From the cell's south-west corner to its north-east, between the other two.
      if (isAt(next(edge), {1, -1}) && isAt(previous(edge), {0, -1}) &&
          isAt(previous(network.twin(edge)), {1, 0})) {
        network.flip(edge);
      }
    }
  }
}

void cutHoles(const Footprint& footprint, Network& network) {
  for (std::uint32_t face = 0; face < network.faceCount(); ++face) {
    if (footprint.covers(network.corner(face, 0), network.corner(face, 1), network.corner(face, 2))) continue;
    for (const Edge twin : network.faces[face].twins) {
      if (twin != kNone) network.join(twin, kNone);
    }
    network.faces[face] = {};
  }
}

}  // namespace

void triangulateOutline(const Footprint& footprint, const std::vector<Point>& border, const Metric& metric,
                        Network& network) {
  network.reset({footprint.columns() - 1, footprint.rows() - 1});
  std::uint32_t face = 0;
  for (const Ranked& entry : inInsertionOrder(footprint, border)) {
    // A walk through Delaunay triangles visits none twice.
    face = network.locate(face, entry.point, network.faceCount());
    network.insert(face, {entry.point}, metric);
  }
  if (!footprint.hasHoles()) return;
  alignDiagonals(network);
  cutHoles(footprint, network);
}

}  // namespace meshkiln::adaptive
