// Each step is a loop of its own over one row, so that the compiler can vectorise it.

#include "terrain/shaping.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "base/lanes.hpp"
#include "base/portable_math.hpp"
#include "terrain/curve.hpp"

namespace meshkiln {
namespace {

/// A reach v is 0 at the centre of the terrain and 1 at its sides. Replaces each by v^a / (v^a + (b - b
/// v)^a), with a the steepness and b the shift, rearranged to need one power and never to be 0 / 0. At the
/// centre the odds are infinite, which gives 0.
void toFalloff(std::span<double> values, const Falloff& falloff) {
  for (double& reach : values) reach = falloff.shift * (1 - reach) / reach;
  for (double& odds : values) odds = odds > 0 ? portablePow(odds, falloff.steepness) : 0;
  for (double& power : values) power = 1 / (1 + power);
}

/// Subtracts the falloff from the rows of one region.
class Island {
 public:
  Island(const Falloff& falloff, const Lattice& lattice, const Region& region)
      : falloff_(falloff),
        columns_(tableAlong(lattice.x, region.column, region.columns)),
        rows_(tableAlong(lattice.z, region.row, region.rows)) {}

  /// `row` counts from the region's first.
  void sink(int row, std::span<double> values) {
    const double ofRow = rows_[row];
    if (falloff_.shape == Falloff::Shape::Square) {
      // The falloff rises with the reach, so the larger falloff is that of the larger reach.
      for (std::size_t i = 0; i < values.size(); ++i) values[i] -= std::max(columns_[i], ofRow);
      return;
    }
    depths_ = columns_;
    for (double& reach : depths_) reach = std::sqrt(reach * reach + ofRow * ofRow);
    toFalloff(depths_, falloff_);
    for (std::size_t i = 0; i < values.size(); ++i) values[i] -= depths_[i];
  }

 private:
  /// The falloff along one axis for a square island, and the reach for a round one.
  std::vector<double> tableAlong(const Axis& axis, int first, int count) const {
    std::vector<double> table(count);
    for (int i = 0; i < count; ++i) table[i] = std::abs(2.0 * (first + i) - axis.cells) / axis.cells;
    if (falloff_.shape == Falloff::Shape::Square) toFalloff(table, falloff_);
    return table;
  }

  Falloff falloff_;
  std::vector<double> columns_;
  std::vector<double> rows_;
  std::vector<double> depths_;
};

/// NaN stays NaN.
void clampAll(std::span<double> values, double least, double most) {
  for (double& value : values) value = std::min(std::max(value, least), most);
}

float rounded(double height) {
  return static_cast<float>(height) + 0.0F;  // Adding zero turns -0 into 0.
}

template <typename Share>
void toHeights(std::span<const Share> shares, const Shaping& shaping, std::span<float> heights) {
  const double low = shaping.low, range = shaping.high - low, factor = shaping.exaggeration;
  for (std::size_t i = 0; i < heights.size(); ++i) heights[i] = rounded((low + range * shares[i]) * factor);
}

/// NaN stays NaN, and -0 becomes 0.
void clampFloats(std::span<float> values, float least, float most) {
  std::size_t i = 0;
  for (; i + kLanes <= values.size(); i += kLanes) {
    storeLanes(lesserOf(greaterOf(loadLanes(&values[i]), Lanes{} + least), Lanes{} + most) + 0, &values[i]);
  }
  for (; i < values.size(); ++i) values[i] = rounded(std::clamp(values[i], least, most));
}

/// For values that are heights already. Going to 0..1 and back would lose the low bits of those near zero.
/// The ends of the range came from floats, so narrowing them loses nothing.
void exaggerate(const Shaping& shaping, std::span<float> values) {
  const auto [least, most] = std::minmax(shaping.sourceLow, shaping.sourceHigh);
  clampFloats(values, static_cast<float>(least), static_cast<float>(most));
  if (const double factor = shaping.exaggeration; factor != 1) {
    for (float& value : values) value = rounded(value * factor);
  }
}

}  // namespace

void shapeHeights(const Shaping& shaping, const Lattice& lattice, const Region& region,
                  HeightWindow& window) {
  if (region.size() == 0) return;
  std::optional<Island> island;
  if (shaping.falloff) island.emplace(*shaping.falloff, lattice, region);
  std::optional<MonotoneCurve> curve;
  if (!shaping.curve.empty()) curve.emplace(shaping.curve);
  const bool isPlain = !island && !curve;
  std::vector<double> values;
  for (int row = region.row; row < region.row + region.rows; ++row) {
    const std::span samples(&window.at(region.column, row), region.columns);
    if (isPlain && shaping.low == shaping.sourceLow && shaping.high == shaping.sourceHigh) {
      exaggerate(shaping, samples);
    } else if (isPlain && shaping.sourceLow == 0 && shaping.sourceHigh == 1) {
      clampFloats(samples, 0, 1);  // Floats clamp exactly, and twice as many at a time.
      toHeights<float>(samples, shaping, samples);
    } else {
      values.assign(samples.begin(), samples.end());
      if (const double low = shaping.sourceLow, high = shaping.sourceHigh; low == high) {
        clampAll(values, 0, 0);
      } else if (low != 0 || high != 1) {
        for (double& value : values) value = (value - low) / (high - low);
      }
      if (island) island->sink(row - region.row, values);
      clampAll(values, 0, 1);
      if (curve) curve->apply(values);
      toHeights<double>(values, shaping, samples);
    }
  }
}

}  // namespace meshkiln
