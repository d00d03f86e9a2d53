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

/// A biased randomised insertion order (Amenta, Choi and Rote, 2003). Rounds of doubling size, chosen by a
/// hash, keep the flips few; Z order within a round keeps the walks short. No two points have the same rank.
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
void alignDiagonals(HalfEdgeMesh& mesh) {
  for (std::uint32_t face = 0; face < mesh.faceCount(); ++face) {
    for (HalfEdge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      const auto isAt = [&](HalfEdge other, Point offset) {
        return mesh.start(other) - mesh.start(edge) == offset;
      };
      // From the cell's south-west corner to its north-east, between the other two.
      if (isAt(next(edge), {1, -1}) && isAt(previous(edge), {0, -1}) &&
          isAt(previous(mesh.twin(edge)), {1, 0})) {
        mesh.flip(edge);
      }
    }
  }
}

}  // namespace

void triangulateOutline(const Footprint& footprint, const std::vector<Point>& border, const Metric& metric,
                        HalfEdgeMesh& mesh) {
  mesh.reset({footprint.columns() - 1, footprint.rows() - 1});
  std::uint32_t face = 0;
  for (const Ranked& entry : inInsertionOrder(footprint, border)) {
    // A walk through Delaunay triangles visits none twice.
    face = mesh.locate(face, entry.point, mesh.faceCount());
    mesh.insert(face, {entry.point}, metric);
  }
  if (!footprint.hasHoles()) return;
  alignDiagonals(mesh);
  for (face = 0; face < mesh.faceCount(); ++face) {
    if (footprint.covers(mesh.corner(face, 0), mesh.corner(face, 1), mesh.corner(face, 2))) continue;
    for (const HalfEdge twin : mesh.faces[face].twins) {
      if (twin != kNone) mesh.join(twin, kNone);
    }
    mesh.faces[face] = {};
  }
}

}  // namespace meshkiln::adaptive
