#include "terrain/resampled.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace meshkiln {
namespace {

/// What one new sample is made of. Enlarging, it lies `fraction` of the way from sample `first` to the next.
/// Reducing, it is the mean of the samples from `first` on, by `weights`.
struct Taps {
  int first = 0;
  double fraction = 0;
  std::vector<double> weights;

  /// The old samples that it may touch, which can lie past the edge. A cubic takes one more on each side.
  int begin() const { return weights.empty() ? first - 1 : first; }
  int end() const { return first + (weights.empty() ? 3 : static_cast<int>(weights.size())); }
};

/// The area under a tent of height 1 over -1..1, to the left of `x`.
double tentArea(double x) {
  x = std::clamp(x, -1.0, 1.0);
  return x < 0 ? (1 + x) * (1 + x) / 2 : 1 - (1 - x) * (1 - x) / 2;
}

/// For new sample `index` of `to`, on an axis that had `from`.
Taps tapsOf(int index, int from, int to) {
  const std::int64_t scaled = std::int64_t{index} * (from - 1);
  Taps taps{static_cast<int>(scaled / (to - 1)), static_cast<double>(scaled % (to - 1)) / (to - 1), {}};
  if (to >= from) return taps;
  // A footprint that reached inwards only would bend a slope, and part two tiles that share this edge.
  if (index == 0 || index == to - 1) return {taps.first, 0, {1}};
  // Samples joined by straight lines are a sum of tents, so these weights give that line's exact mean.
  const double start = static_cast<double>(2 * scaled - (from - 1)) / (2 * (to - 1));
  const double end = static_cast<double>(2 * scaled + (from - 1)) / (2 * (to - 1));
  taps.first = static_cast<int>(std::floor(start));
  for (int sample = taps.first; sample < end + 1; ++sample) {
    taps.weights.push_back(tentArea(end - sample) - tentArea(start - sample));
  }
  return taps;
}

class Mean {
 public:
  void add(float value, double weight) {
    if (std::isnan(value)) {
      voidWeight_ += weight;
    } else {
      sum_ += value * weight;
      weight_ += weight;
    }
  }
  /// Void if most of the footprint is.
  float value() const { return voidWeight_ > weight_ ? kVoid : static_cast<float>(sum_ / weight_); }

 private:
  double sum_ = 0;
  double weight_ = 0;
  double voidWeight_ = 0;
};

/// The harmonic mean of two slopes, or level at a peak: this keeps a cubic from overshooting (Fritsch and
/// Butland, 1984). `outer` is NaN at an edge or a void.
double slopeBetween(double outer, double inner) {
  if (std::isnan(outer)) return inner;
  return outer * inner > 0 ? 2 * outer * inner / (outer + inner) : 0;
}

/// The monotone cubic from `left` to `right`; void if either is.
float monotoneCubic(double before, double left, double right, double after, double fraction) {
  if (fraction == 0) return static_cast<float>(left);
  const double rise = right - left;
  const double leftBend = slopeBetween(left - before, rise) - rise;
  const double rightBend = slopeBetween(after - right, rise) - rise;
  const double rest = 1 - fraction;
  return static_cast<float>(left + fraction * (rise + rest * (rest * leftBend - fraction * rightBend)));
}

/// Resamples one region. The source comes in strips, so memory stays small however much it is reduced.
class Resampler {
 public:
  Resampler(const HeightField& source, const Region& whole, const Region& region)
      : source_(source), whole_(whole), region_(region), outside_(region.columns, kVoid) {
    for (int column = region.column; column < region.column + region.columns; ++column)
      columnTaps_.push_back(tapsOf(column, source.whole().columns, whole.columns));
    recent_.fill(outside_);
    nextRow_ = std::max(rowTaps(region.row).begin(), 0);
    endRow_ = rowTaps(region.row + region.rows - 1).end();
  }

  void fill(HeightWindow& window) {
    for (int row = region_.row; row < region_.row + region_.rows; ++row) {
      const Taps taps = rowTaps(row);
      float* const values = &window.at(region_.column, row);
      if (taps.weights.empty()) {
        interpolate(taps, values);
      } else {
        average(taps, values);
      }
    }
  }

 private:
  Taps rowTaps(int row) const { return tapsOf(row, source_.whole().rows, whole_.rows); }

  void interpolate(const Taps& taps, float* values) {
    const float* const before = widened(taps.first - 1);
    const float* const above = widened(taps.first);
    const float* const below = widened(taps.first + 1);
    const float* const after = widened(taps.first + 2);
    for (int i = 0; i < region_.columns; ++i)
      values[i] = monotoneCubic(before[i], above[i], below[i], after[i], taps.fraction);
  }

  void average(const Taps& taps, float* values) {
    means_.assign(region_.columns, {});
    for (int tap = 0; tap < std::ssize(taps.weights); ++tap) {
      const float* const row = widened(taps.first + tap);
      for (int i = 0; i < region_.columns; ++i) means_[i].add(row[i], taps.weights[tap]);
    }
    std::ranges::transform(means_, values, &Mean::value);
  }

  /// A source row at the new width. It may be up to three before the furthest that was asked for.
  const float* widened(int row) {
    if (row < 0 || row >= source_.whole().rows) return outside_.data();
    for (; nextRow_ <= row; ++nextRow_) {
      if (nextRow_ >= strip_.region.row + strip_.region.rows) readStrip();
      std::ranges::transform(columnTaps_, recent_[nextRow_ % recent_.size()].begin(), [&](const Taps& taps) {
        const float* const old = &strip_.at(taps.begin(), nextRow_);
        if (taps.weights.empty()) return monotoneCubic(old[0], old[1], old[2], old[3], taps.fraction);
        Mean mean;
        for (std::size_t tap = 0; tap < taps.weights.size(); ++tap) mean.add(old[tap], taps.weights[tap]);
        return mean.value();
      });
    }
    return recent_[row % recent_.size()].data();
  }

  void readStrip() {
    constexpr int kStripSamples = 1 << 18;
    const int west = columnTaps_.front().begin();
    const int columns = columnTaps_.back().end() - west;
    source_.read({west, nextRow_, columns, std::min(kStripSamples / columns + 1, endRow_ - nextRow_)},
                 strip_);
  }

  const HeightField& source_;
  Region whole_;
  Region region_;
  std::vector<float> outside_;
  std::vector<Taps> columnTaps_;
  HeightWindow strip_;
  std::array<std::vector<float>, 4> recent_;
  std::vector<Mean> means_;
  int nextRow_;  // Of the source, like `endRow_`.
  int endRow_;
};

}  // namespace

HeightField resampled(const HeightField& source, int columns, int rows) {
  const Region whole{0, 0, columns, rows};
  if (whole == source.whole()) return source;
  return {whole,
          [=](const Region& region, HeightWindow& window) { Resampler(source, whole, region).fill(window); }};
}

}  // namespace meshkiln
