#pragma once

#include <cmath>
#include <optional>
#include <vector>

namespace meshkiln::gdal {

/// Evenly spaced columns, or rows.
struct GridAxis {
  double low = 0, high = 0;
  int count = 1;

  double step() const { return (high - low) / (count - 1); }
  /// Of the nearest, counted from `low`. It may lie outside the axis.
  double indexOf(double value) const { return std::floor((value - low) / step() + 0.5); }
};

/// Gathers one coordinate of any number of points in bounded memory, to find the axes that they lie on.
class AxisValues {
 public:
  void add(double value);

  /// There may be several: three values that lie close can be three columns, or one that was rounded three
  /// ways. A value may be a twentieth of a step from its place, and places may be left out.
  std::vector<GridAxis> axes();

 private:
  struct Span {
    double low, high;
    double middle() const { return (low + high) / 2; }
  };

  void absorbPending();
  std::vector<double> sortedGaps() const;
  static std::vector<Span> joined(const std::vector<Span>& spans, double widestGap);
  static std::optional<GridAxis> axisThrough(const std::vector<Span>& spans);

  std::vector<Span> spans_;  // In order, and apart. Each is one value, until there are too many.
  std::vector<double> pending_;
};

}  // namespace meshkiln::gdal
