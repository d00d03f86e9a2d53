#include "terrain/curve.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace meshkiln {
namespace {

/// The straight line between two neighbouring points.
struct Chord {
  double width;
  double slope;
};

Chord chordFrom(std::span<const glm::dvec2> points, std::size_t index) {
  constexpr double kSteepest = 1e150;  // Points a hair apart must not give infinity.
  const glm::dvec2 step = points[index + 1] - points[index];
  return {step.x, std::clamp(step.y / step.x, -kSteepest, kSteepest)};
}

bool sameDirection(double one, double other) {
  return (one > 0 && other > 0) || (one < 0 && other < 0);
}

/// A weighted harmonic mean; level at a peak or a dip.
double innerSlope(Chord before, Chord after) {
  if (!sameDirection(before.slope, after.slope)) return 0;
  const double share = (before.width + 2 * after.width) / (3 * (before.width + after.width));
  return 1 / (share / before.slope + (1 - share) / after.slope);
}

/// That of the parabola through three points, held back where it would overshoot.
double endSlope(Chord end, Chord next) {
  const double slope = end.slope + (end.slope - next.slope) * (end.width / (end.width + next.width));
  if (!sameDirection(slope, end.slope)) return 0;
  return std::abs(slope) > 3 * std::abs(end.slope) ? 3 * end.slope : slope;
}

double slopeAt(std::span<const glm::dvec2> points, std::size_t index) {
  const std::size_t last = points.size() - 1;
  if (last == 1) return chordFrom(points, 0).slope;
  if (index == 0) return endSlope(chordFrom(points, 0), chordFrom(points, 1));
  if (index == last) return endSlope(chordFrom(points, last - 1), chordFrom(points, last - 2));
  return innerSlope(chordFrom(points, index - 1), chordFrom(points, index));
}

}  // namespace

MonotoneCurve::MonotoneCurve(std::span<const glm::dvec2> points)
    : first_(points.front()), last_(points.back()) {
  assert(points.size() >= 2);
  for (std::size_t i = 0; i + 1 < points.size(); ++i) {
    const glm::dvec2 step = points[i + 1] - points[i];
    const double leaving = slopeAt(points, i) * step.x;
    const double arriving = slopeAt(points, i + 1) * step.x;
    pieces_.push_back({points[i].x, points[i + 1].x, points[i].y, leaving,
                       3 * step.y - 2 * leaving - arriving, leaving + arriving - 2 * step.y});
  }
}

void MonotoneCurve::apply(std::span<double> values) const {
  auto piece = pieces_.begin();  // Neighbouring samples mostly share a piece.
  for (double& value : values) {
    if (value <= first_.x) {
      value = first_.y;
    } else if (value >= last_.x) {
      value = last_.y;
    } else {
      if (value < piece->start || value >= piece->end) {
        piece = std::partition_point(pieces_.begin(), pieces_.end(),
                                     [value](const Piece& other) { return other.end <= value; });
      }
      const double t = (value - piece->start) / (piece->end - piece->start);
      value = piece->constant + t * (piece->linear + t * (piece->square + t * piece->cube));
    }
  }
}

}  // namespace meshkiln
