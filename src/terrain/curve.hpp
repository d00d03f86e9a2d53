#pragma once

#include <glm/vec2.hpp>
#include <span>
#include <vector>

namespace meshkiln {

/// A cubic through the given points that overshoots none of them (PCHIP: Fritsch and Butland,
/// 1984), and is level beyond the first and the last.
class MonotoneCurve {
 public:
  /// Two or more points with rising x.
  explicit MonotoneCurve(std::span<const glm::dvec2> points);

  /// Replaces each x by the curve's y. NaN stays NaN.
  void apply(std::span<double> values) const;

 private:
  /// y = constant + t (linear + t (square + t cube)), where t runs from 0 at `start` to 1 at `end`.
  struct Piece {
    double start, end;
    double constant, linear, square, cube;
  };
  std::vector<Piece> pieces_;
  glm::dvec2 first_;
  glm::dvec2 last_;
};

}  // namespace meshkiln
