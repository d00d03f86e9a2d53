// Each step is a loop of its own over one row of doubles, so that the compiler can vectorise it.

#include "height/shaping.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/portable_math.hpp"
#include "height/curve.hpp"

namespace meshkiln {
namespace {

/// 0 at the centre, 1 at either end.
double reachAlong(const Axis& axis, int index) {
  return std::abs(2.0 * index - axis.cells) / axis.cells;
}

/// v^a / (v^a + (b - b v)^a), rearranged to need one power and never to be 0 / 0.
double falloffAt(const Falloff& falloff, double reach) {
  if (reach <= 0) return 0;
  if (reach >= 1) return 1;
  return 1 / (1 + portablePow(falloff.shift * (1 - reach) / reach, falloff.steepness));
}

/// Subtracts the falloff from the rows of one region.
class Island {
 public:
  Island(const Falloff& falloff, const Lattice& lattice, const Region& region)
      : falloff_(falloff), rows_(lattice.z), columnTerms_(region.columns) {
    for (int i = 0; i < region.columns; ++i) columnTerms_[i] = termOf(lattice.x, region.column + i);
  }

  void sink(int row, std::span<double> values) const {
    const double rowTerm = termOf(rows_, row);
    if (falloff_.shape == Falloff::Shape::Square) {
      // The falloff rises with the reach, so the larger falloff is that of the larger reach.
      for (std::size_t i = 0; i < values.size(); ++i) values[i] -= std::max(columnTerms_[i], rowTerm);
      return;
    }
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] -= falloffAt(falloff_, std::sqrt(columnTerms_[i] + rowTerm));
    }
  }

 private:
  /// What can be worked out from one axis alone.
  double termOf(const Axis& axis, int index) const {
    const double reach = reachAlong(axis, index);
    return falloff_.shape == Falloff::Shape::Square ? falloffAt(falloff_, reach) : reach * reach;
  }

  Falloff falloff_;
  Axis rows_;
  std::vector<double> columnTerms_;
};

/// NaN stays NaN.
void clampAll(std::span<double> values, double least, double most) {
  for (double& value : values) value = std::min(std::max(value, least), most);
}

void toSource(std::span<double> values, double low, double high) {
  if (low == 0 && high == 1) return;
  if (low == high) return clampAll(values, 0, 0);
  for (double& value : values) value = (value - low) / (high - low);
}

void toHeights(std::span<double> values, double low, double high) {
  for (double& value : values) value = low + (high - low) * value;
}

void roundInto(std::span<const double> values, double factor, float* out) {
  // Adding zero turns -0 into 0.
  for (std::size_t i = 0; i < values.size(); ++i) out[i] = static_cast<float>(values[i] * factor) + 0.0F;
}

}  // namespace

void shapeHeights(const Shaping& shaping, const Lattice& lattice, const Region& region,
                  HeightWindow& window) {
  if (region.size() == 0) return;
  std::optional<Island> island;
  if (shaping.falloff) island.emplace(*shaping.falloff, lattice, region);
  std::optional<MonotoneCurve> curve;
  if (!shaping.curve.empty()) curve.emplace(shaping.curve);
  // Going to 0..1 and back would lose the low bits of heights near zero.
  const bool areHeights =
      !island && !curve && shaping.low == shaping.sourceLow && shaping.high == shaping.sourceHigh;

  std::vector<double> values(region.columns);
  for (int row = region.row; row < region.row + region.rows; ++row) {
    float* samples = &window.at(region.column, row);
    std::copy_n(samples, region.columns, values.begin());
    if (areHeights) {
      clampAll(values, std::min(shaping.low, shaping.high), std::max(shaping.low, shaping.high));
    } else {
      toSource(values, shaping.sourceLow, shaping.sourceHigh);
      if (island) island->sink(row, values);
      clampAll(values, 0, 1);
      if (curve) curve->apply(values);
      toHeights(values, shaping.low, shaping.high);
    }
    roundInto(values, shaping.exaggeration, samples);
  }
}

}  // namespace meshkiln
