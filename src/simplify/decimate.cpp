#include "simplify/decimate.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>
#include <utility>
#include <vector>

#include "base/lanes.hpp"

namespace meshkiln::adaptive {
namespace {

// Vertices with more neighbours stay: the search is cubic, and seldom succeeds for them.
constexpr int kMaxSides = 8;
// The limit for another try, once a neighbour is removed. More would save 1.5% of the triangles for 10% more
// time.
constexpr int kMaxSidesAgain = 5;

template <typename T>
using PerSide = std::array<T, kMaxSides>;

/// Searches the polygon that a vertex would leave for a triangulation. It starts from a middle triangle,
/// which covers the vertex, and fills what lies beyond each of that one's sides by dynamic programming over
/// chords.
class VertexRemover {
 public:
  VertexRemover(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric)
      : mesh_(mesh), errors_(errors), metric_(metric) {}

  std::span<const std::uint32_t> neighbours() const { return std::span(ids_).first(sides_); }

  /// Returns whether the vertex was removed.
  bool tryRemove(std::uint32_t vertex, int maxSides) {
    if (!gather(mesh_.vertices[vertex].edge, maxSides) || !findFilling(mesh_.vertices[vertex])) return false;
    mesh_.vertices[vertex].edge = kNone;
    used_ = 0;
    const auto [i, j, k] = middle_;
    const HalfEdge chord = build(i, j, k, middleError_);
    mesh_.join(chord, buildBeyond(k, i));
    for (; used_ < sides_; ++used_) mesh_.faces[faces_[used_]] = {};
    return true;
  }

 private:
  /// How the part from one corner counter-clockwise to another is filled: by a triangle on their chord.
  struct Filling {
    int apex;
    float error;
  };

  int after(int corner) const { return corner + 1 == sides_ ? 0 : corner + 1; }

  /// Walks round the vertex and records its polygon. False on a border or rim, or with too many sides.
  bool gather(HalfEdge first, int maxSides) {
    sides_ = 0;
    for (HalfEdge spoke = first; spoke != kNone && sides_ < maxSides;) {
      ids_[sides_] = mesh_.origin(next(spoke));
      corners_[sides_] = mesh_.vertices[ids_[sides_]];
      outside_[sides_] = mesh_.twin(next(spoke));
      faces_[sides_++] = faceOf(spoke);
      spoke = mesh_.twin(previous(spoke));
      if (spoke == first) return true;
    }
    return false;
  }

  bool fits(int i, int j, int k, float& error) const {
    if (!metric_.isWellShaped(corners_[i], corners_[j], corners_[k])) return false;
    const Fit fit = errors_.fit(corners_[i], corners_[j], corners_[k]);
    error = fit.error;
    return fit.within;
  }

  bool isRuledOut(int from, int to) const { return (ruledOut_[from] >> to & 1) != 0; }

  /// Triangles that are all counter-clockwise cannot overlap, so no chord needs a test of its own.
  bool canFill(int from, int to) {
    if (after(from) == to) return true;
    if ((filled_[from] >> to & 1) != 0) return true;
    Filling& filling = fillings_[from][to];
    for (filling.apex = after(from); filling.apex != to; filling.apex = after(filling.apex)) {
      if (isRuledOut(from, filling.apex) || isRuledOut(filling.apex, to)) continue;
      if (fits(from, filling.apex, to, filling.error) && canFill(from, filling.apex) &&
          canFill(filling.apex, to)) {
        filled_[from] |= 1U << to;
        return true;
      }
    }
    ruledOut_[from] |= 1U << to;
    return false;
  }

  /// The triangles of corners i < j < k that cover the vertex and pass within the bound of its height, as bit
  /// 8 j + k of entry i. This cheap test rules out most; `fits` checks the rest, so single precision will do.
  PerSide<std::uint64_t> listMiddles(const Vertex& vertex) const {
    PerSide<float> x, y, rise;
    for (int i = 0; i < kMaxSides; ++i) {
      x[i] = static_cast<float>(corners_[i].x - vertex.x);
      y[i] = static_cast<float>(corners_[i].y - vertex.y);
      rise[i] = corners_[i].height - vertex.height;
    }
    const auto bound = static_cast<float>(errors_.maxError());
    PerSide<std::uint64_t> middles{};
    for (int first = 0; first < sides_; first += kLanes) {
      const Lanes xs = loadLanes(&x[first]), ys = loadLanes(&y[first]), rises = loadLanes(&rise[first]);
      const int end = std::min(sides_, first + static_cast<int>(kLanes));
      for (int j = 1; j + 1 < end; ++j) {
        const Lanes ofI = y[j] * xs - x[j] * ys;
        const unsigned later = (1U << sides_) - (2U << j);
        for (int i = 0; i < j; ++i) {
          const Lanes ofJ = ys * x[i] - xs * y[i], ofK = Lanes{} + (y[i] * x[j] - x[i] * y[j]);
          const Lanes error = ofI * rise[i] + ofJ * rise[j] + ofK * rises, room = bound * (ofI + ofJ + ofK);
          const unsigned ks =
              maskOf((ofI >= 0) & (ofJ >= 0) & (ofK >= 0) & (error <= room) & (-error <= room));
          middles[i] |= std::uint64_t{ks << first & later} << (kMaxSides * j);
        }
      }
    }
    return middles;
  }

  bool findFilling(const Vertex& vertex) {
    filled_.fill(0);
    ruledOut_.fill(0);
    const PerSide<std::uint64_t> middles = listMiddles(vertex);
    for (int i = 0; i + 2 < sides_; ++i) {
      for (std::uint64_t left = middles[i]; left != 0; left &= left - 1) {
        const int j = std::countr_zero(left) / kMaxSides, k = std::countr_zero(left) % kMaxSides;
        if (isRuledOut(i, j) || isRuledOut(j, k) || isRuledOut(k, i)) continue;
        middle_ = {i, j, k};
        if (fits(i, j, k, middleError_) && canFill(i, j) && canFill(j, k) && canFill(k, i)) return true;
      }
    }
    return false;
  }

  /// Builds the part beyond a chord, and returns its edge along that chord.
  HalfEdge buildBeyond(int from, int to) {
    if (after(from) == to) return outside_[from];
    return build(from, fillings_[from][to].apex, to, fillings_[from][to].error);
  }

  /// Builds a triangle and what lies beyond its first two sides, and returns its third.
  HalfEdge build(int i, int j, int k, float error) {
    const std::uint32_t face = faces_[used_++];
    mesh_.setCorners(face, ids_[i], ids_[j], ids_[k]);
    mesh_.faces[face].error = error;
    for (int corner = 0; corner < 3; ++corner) {
      mesh_.vertices[mesh_.faces[face].corners[corner]].edge = edgeOf(face, corner);
    }
    mesh_.join(edgeOf(face, 0), buildBeyond(i, j));
    mesh_.join(edgeOf(face, 1), buildBeyond(j, k));
    return edgeOf(face, 2);
  }

  HalfEdgeMesh& mesh_;
  const HeightError& errors_;
  const Metric& metric_;

  int sides_ = 0;
  PerSide<std::uint32_t> ids_{};  // Counter-clockwise.
  PerSide<Vertex> corners_{};
  PerSide<HalfEdge> outside_{};  // The twin of the side that starts at each corner.
  PerSide<std::uint32_t> faces_{};
  int used_ = 0;  // How many of these faces are rebuilt.

  std::array<int, 3> middle_{};
  float middleError_ = 0;
  // Bit `to` of entry `from` is set once the part beyond that chord is known to have a filling, or to have
  // none.
  PerSide<std::uint32_t> filled_{};
  PerSide<std::uint32_t> ruledOut_{};
  PerSide<PerSide<Filling>> fillings_{};
};

}  // namespace

void decimate(HalfEdgeMesh& mesh, const HeightError& errors, const Metric& metric) {
  for (std::uint32_t face = 0; face < mesh.faceCount(); ++face) {
    if (mesh.faces[face].removed()) continue;
    for (HalfEdge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge)
      mesh.vertices[mesh.origin(edge)].edge = edge;
  }
  VertexRemover remover(mesh, errors, metric);
  const auto count = static_cast<std::uint32_t>(mesh.vertices.size());
  std::vector<std::uint8_t> worthTrying(count, 1);
  int maxSides = kMaxSides;
  for (bool any = true; any; maxSides = kMaxSidesAgain) {
    any = false;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
      if (std::exchange(worthTrying[vertex], 0) == 0 || !remover.tryRemove(vertex, maxSides)) continue;
      for (const std::uint32_t neighbour : remover.neighbours()) worthTrying[neighbour] = 1;
      any = true;
    }
  }
}

}  // namespace meshkiln::adaptive
