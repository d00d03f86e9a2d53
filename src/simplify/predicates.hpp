#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <glm/vec2.hpp>

#include "mesh/lattice.hpp"

namespace meshkiln::adaptive {

/// A sample's column and row, counted from a region's north-west corner. Up to 2^20.
struct Point {
  int x = 0;
  int y = 0;

  Point operator-(Point other) const { return {x - other.x, y - other.y}; }
  bool operator==(const Point&) const = default;
};

/// Positive when `v` lies counter-clockwise of `u`, seen from above.
inline std::int64_t cross(Point u, Point v) {
  return std::int64_t{u.y} * v.x - std::int64_t{u.x} * v.y;
}

/// In cells; positive when counter-clockwise from above.
inline std::int64_t twiceArea(Point a, Point b, Point c) {
  return cross(b - a, c - a);
}

/// Lengths and angles on the ground. A cell's squared sides are rounded to whole-number weights, so that
/// the predicates stay exact on oblong cells.
class Metric {
 public:
  explicit Metric(const Lattice& lattice)
      : xWeight_(weightOf(lattice.x.spacing / lattice.z.spacing)),
        yWeight_(weightOf(lattice.z.spacing / lattice.x.spacing)),
        sliverScale_(static_cast<double>(xWeight_ * yWeight_) / (kSliverSine * kSliverSine)) {}

  /// In units of its own: good for comparing only.
  std::int64_t squaredLength(Point v) const { return xWeight_ * v.x * v.x + yWeight_ * v.y * v.y; }

  /// Whether `p` is strictly inside the circle through the counter-clockwise `a`, `b` and `c`.
  bool inCircle(Point a, Point b, Point c, Point p) const {
    __extension__ using Wide = __int128;
    const Point u = a - p, v = b - p, w = c - p;
    return Wide{squaredLength(u)} * cross(v, w) + Wide{squaredLength(v)} * cross(w, u) +
               Wide{squaredLength(w)} * cross(u, v) >
           0;
  }

  /// Whether the triangle is counter-clockwise and no sliver: it has no angle under 5 degrees.
  bool isWellShaped(Point a, Point b, Point c) const {
    const auto area = static_cast<double>(twiceArea(a, b, c));
    const auto ab = static_cast<double>(squaredLength(b - a));
    const auto bc = static_cast<double>(squaredLength(c - b));
    const auto ca = static_cast<double>(squaredLength(a - c));
    // The sine of the smallest angle is twice the area over the two longest sides.
    return area * std::abs(area) * sliverScale_ >= std::max(ab * bc, std::max(bc * ca, ca * ab));
  }

  /// The centre of the circle through a triangle's corners, in columns and rows.
  glm::dvec2 circumcenter(Point a, Point b, Point c) const {
    const Point u = b - a, v = c - a;
    const auto uu = static_cast<double>(squaredLength(u)), vv = static_cast<double>(squaredLength(v));
    const double scale = 2 * static_cast<double>(cross(u, v));
    return {a.x + (vv * u.y - uu * v.y) / (scale * static_cast<double>(xWeight_)),
            a.y + (uu * v.x - vv * u.x) / (scale * static_cast<double>(yWeight_))};
  }

 private:
  // Of 5.02 degrees: the margin covers the rounding of the weights and of stored positions.
  static constexpr double kSliverSine = 0.0875;

  static std::int64_t weightOf(double sideOverOther) {
    return static_cast<std::int64_t>(std::clamp(65536 * sideOverOther * sideOverOther + 0.5, 1.0, 65536.0));
  }

  std::int64_t xWeight_;
  std::int64_t yWeight_;
  double sliverScale_;
};

}  // namespace meshkiln::adaptive
