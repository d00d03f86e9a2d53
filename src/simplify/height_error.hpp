#pragma once

#include <cstddef>
#include <cstdint>

#include "simplify/half_edge_mesh.hpp"
#include "simplify/tolerance.hpp"

namespace meshkiln::adaptive {

/// How well a triangle follows the samples inside it and on its sides.
struct Fit {
  bool within = true;  // The verdict is exact.
  float error = 0;     // When within the bound, no sample is farther; else about that of `worst`.
  Point worst;         // When not within: a sample over the bound, among the farthest; never on the border.
};

/// Measures the vertical distance from counter-clockwise triangles to a region's samples. Samples on the
/// region's border are left to border.hpp.
class HeightError {
 public:
  HeightError(const HeightWindow& heights, const Lattice& lattice, const Region& region,
              const Tolerance& tolerance);

  Point last() const { return last_; }
  Vertex vertexAt(Point p) const { return {p, heights_[p.y * stride_ + p.x]}; }
  double maxError() const { return maxError_; }

  /// Compares a triangle with the error bound.
  Fit fit(const Vertex& a, const Vertex& b, const Vertex& c) const;
  /// The distance to the farthest sample.
  double measure(const Vertex& a, const Vertex& b, const Vertex& c) const;

 private:
  struct Farthest {
    double error = 0;
    Point point;
  };

  Farthest scanLines(Vertex a, Vertex b, Vertex c, int step) const;
  Fit fitExactly(const Vertex& a, const Vertex& b, const Vertex& c, double bound) const;

  const float* heights_;  // Of the region's first sample.
  std::ptrdiff_t stride_;
  Point last_;
  double maxError_;
  double finerError_;
  std::int64_t finerUntil_;  // Three times `sweepLimit`, to compare with the sum of a triangle's corners.
};

}  // namespace meshkiln::adaptive
