#include "adaptive/thin.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <utility>
#include <vector>

namespace meshkiln::adaptive {
namespace {

// Vertices with more neighbours stay: the search is cubic, and seldom succeeds for them.
constexpr int kMostSides = 10;

using Triple = std::array<std::uint8_t, 3>;

constexpr int triplesAmong(int sides) {
  return sides * (sides - 1) * (sides - 2) / 6;
}

/// Every three corners in rising order, those of smaller polygons first.
constexpr auto kTriples = [] {
  std::array<Triple, triplesAmong(kMostSides)> triples{};
  std::size_t count = 0;
  for (std::uint8_t k = 2; k < kMostSides; ++k) {
    for (std::uint8_t j = 1; j < k; ++j) {
      for (std::uint8_t i = 0; i < j; ++i) triples[count++] = {i, j, k};
    }
  }
  return triples;
}();

template <typename T>
using PerSide = std::array<T, kMostSides>;

/// The polygon that a vertex would leave, and the search for triangles that fill it.
class Gap {
 public:
  Gap(Network& network, const Gauge& gauge, const Metric& metric)
      : network_(network), gauge_(gauge), metric_(metric) {}

  std::span<const std::uint32_t> neighbours() const { return std::span(ids_).first(sides_); }

  /// Returns whether the vertex was removed.
  bool tryRemove(std::uint32_t vertex) {
    if (!gather(network_.vertices[vertex].edge) || !findFilling(network_.vertices[vertex])) return false;
    network_.vertices[vertex].edge = kNone;
    used_ = 0;
    const auto [i, j, k] = middle_;
    const Edge chord = build(i, j, k, middleError_);
    network_.join(chord, buildBeyond(k, i));
    for (; used_ < sides_; ++used_) network_.faces[faces_[used_]] = {};
    return true;
  }

 private:
  /// How the part from one corner counter-clockwise to another is filled: by a triangle on their chord.
  struct Filling {
    int apex;
    float error;
  };

  int after(int corner) const { return corner + 1 == sides_ ? 0 : corner + 1; }

  /// False on a border or rim, or with too many sides.
  bool gather(Edge first) {
    sides_ = 0;
    for (Edge spoke = first; spoke != kNone && sides_ < kMostSides;) {
      ids_[sides_] = network_.origin(next(spoke));
      corners_[sides_] = network_.vertices[ids_[sides_]];
      outside_[sides_] = network_.twin(next(spoke));
      faces_[sides_++] = faceOf(spoke);
      spoke = network_.twin(previous(spoke));
      if (spoke == first) return true;
    }
    return false;
  }

  bool fits(int i, int j, int k, float& error) const {
    if (!metric_.isWellShaped(corners_[i], corners_[j], corners_[k])) return false;
    const Fit fit = gauge_.fit(corners_[i], corners_[j], corners_[k]);
    error = fit.error;
    return fit.within;
  }

  /// Triangles that are all counter-clockwise cannot overlap, so no chord needs a test of its own.
  bool canFill(int from, int to) {
    if (after(from) == to) return true;
    if ((tried_[from] >> to & 1) != 0) return fillings_[from][to].apex >= 0;
    tried_[from] |= 1U << to;
    Filling& filling = fillings_[from][to];
    for (filling.apex = after(from); filling.apex != to; filling.apex = after(filling.apex)) {
      if (fits(from, filling.apex, to, filling.error) && canFill(from, filling.apex) &&
          canFill(filling.apex, to)) {
        return true;
      }
    }
    filling.apex = -1;
    return false;
  }

  /// Lists the triangles that pass over the vertex within the bound. That one sample rules out most.
  std::span<Triple> listMiddles(const Vertex& vertex) {
    PerSide<double> x, y, rise;
    for (int i = 0; i < sides_; ++i) {
      x[i] = corners_[i].x - vertex.x;
      y[i] = corners_[i].y - vertex.y;
      rise[i] = double{corners_[i].height} - vertex.height;
    }
    std::size_t count = 0;
    for (const Triple& triple : std::span(kTriples).first(triplesAmong(sides_))) {
      const auto [i, j, k] = triple;
      const auto weight = [&](int from, int to) { return y[from] * x[to] - x[from] * y[to]; };
      const double ofI = weight(j, k), ofJ = weight(k, i), ofK = weight(i, j);
      const double error = std::abs(ofI * rise[i] + ofJ * rise[j] + ofK * rise[k]), area = ofI + ofJ + ofK;
      middles_[count] = triple;  // Kept by counting it, since a branch here is hard to predict.
      count += std::min(std::min(gauge_.maxError() * area - error, ofI), std::min(ofJ, ofK)) >= 0 ? 1 : 0;
    }
    return std::span(middles_).first(count);
  }

  bool findFilling(const Vertex& vertex) {
    tried_.fill(0);
    for (const Triple& middle : listMiddles(vertex)) {
      middle_ = middle;
      const auto [i, j, k] = middle;
      if (fits(i, j, k, middleError_) && canFill(i, j) && canFill(j, k) && canFill(k, i)) return true;
    }
    return false;
  }

  /// Builds the part beyond a chord, and returns its edge along that chord.
  Edge buildBeyond(int from, int to) {
    if (after(from) == to) return outside_[from];
    return build(from, fillings_[from][to].apex, to, fillings_[from][to].error);
  }

  /// Builds a triangle and what lies beyond its first two sides, and returns its third.
  Edge build(int i, int j, int k, float error) {
    const std::uint32_t face = faces_[used_++];
    network_.setCorners(face, ids_[i], ids_[j], ids_[k]);
    network_.faces[face].error = error;
    for (int corner = 0; corner < 3; ++corner) {
      network_.vertices[network_.faces[face].corners[corner]].edge = edgeOf(face, corner);
    }
    network_.join(edgeOf(face, 0), buildBeyond(i, j));
    network_.join(edgeOf(face, 1), buildBeyond(j, k));
    return edgeOf(face, 2);
  }

  Network& network_;
  const Gauge& gauge_;
  const Metric& metric_;

  int sides_ = 0;
  PerSide<std::uint32_t> ids_{};  // Counter-clockwise.
  PerSide<Vertex> corners_{};
  PerSide<Edge> outside_{};  // The twin of the side that starts at each corner.
  PerSide<std::uint32_t> faces_{};
  int used_ = 0;  // How many of these faces are rebuilt.

  std::array<Triple, kTriples.size()> middles_{};
  Triple middle_{};
  float middleError_ = 0;
  PerSide<std::uint32_t> tried_{};  // A bit for each entry of `fillings_` that is known.
  PerSide<PerSide<Filling>> fillings_{};
};

void linkVertices(Network& network) {
  for (std::uint32_t face = 0; face < network.faceCount(); ++face) {
    if (network.faces[face].removed()) continue;
    for (Edge edge = edgeOf(face); edge < edgeOf(face, 3); ++edge) {
      network.vertices[network.origin(edge)].edge = edge;
    }
  }
}

}  // namespace

void thin(Network& network, const Gauge& gauge, const Metric& metric) {
  linkVertices(network);
  Gap gap(network, gauge, metric);
  const auto count = static_cast<std::uint32_t>(network.vertices.size());
  std::vector<std::uint8_t> worthTrying(count, 1);
  for (bool any = true; any;) {
    any = false;
    for (std::uint32_t vertex = 0; vertex < count; ++vertex) {
      if (std::exchange(worthTrying[vertex], 0) == 0 || !gap.tryRemove(vertex)) continue;
      for (const std::uint32_t neighbour : gap.neighbours()) worthTrying[neighbour] = 1;
      any = true;
    }
  }
}

}  // namespace meshkiln::adaptive
