#include "raster/resample.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

#include "base/error.hpp"
#include "mesh/lattice.hpp"

namespace meshkiln {
namespace {

/// What one new sample is made of. Enlarging, it lies `fraction` of the way from sample `first` to the next.
/// Reducing, it is the mean of the samples from `first` on, by `weights`.
struct Taps {
  int first = 0;
  double fraction = 0;
  std::vector<double> weights;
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
float between(double before, double left, double right, double after, double fraction) {
  if (fraction == 0) return static_cast<float>(left);
  const double rise = right - left;
  const double leftBend = slopeBetween(left - before, rise) - rise;
  const double rightBend = slopeBetween(after - right, rise) - rise;
  const double rest = 1 - fraction;
  return static_cast<float>(left + fraction * (rise + rest * (rest * leftBend - fraction * rightBend)));
}

float resampleAt(std::span<const float> values, const Taps& taps) {
  if (taps.weights.empty()) {
    const auto at = [&](int index) {
      return index >= 0 && index < std::ssize(values) ? values[index] : kVoid;
    };
    return between(at(taps.first - 1), at(taps.first), at(taps.first + 1), at(taps.first + 2), taps.fraction);
  }
  Mean mean;
  for (std::size_t tap = 0; tap < taps.weights.size(); ++tap)
    mean.add(values[taps.first + tap], taps.weights[tap]);
  return mean.value();
}

class Resampled : public RowStream {
 public:
  Resampled(std::unique_ptr<RowStream> source, int columns, int rows, std::string name)
      : RowStream(columns, rows),
        source_(std::move(source)),
        name_(std::move(name)),
        sourceRow_(source_->columns()),
        outside_(columns, kVoid) {
    for (int column = 0; column < columns; ++column)
      columnTaps_.push_back(tapsOf(column, source_->columns(), columns));
    recent_.fill(outside_);
  }

  void finish() override { source_->finish(); }

 private:
  void produce(int row, std::span<float> values) override {
    const Taps taps = tapsOf(row, source_->rows(), rows());
    if (taps.weights.empty()) {
      interpolate(taps, values);
    } else {
      average(taps, values);
    }
    hasGround_ = hasGround_ || std::ranges::any_of(values, [](float value) { return !std::isnan(value); });
    if (row + 1 == rows() && !hasGround_) {
      throw InputError(
          "{}: at {} x {} samples only voids are left; use more samples, or set heightmap.holes to fill",
          name_, columns(), rows());
    }
  }

  void interpolate(const Taps& taps, std::span<float> values) {
    const float* const before = widened(taps.first - 1);
    const float* const above = widened(taps.first);
    const float* const below = widened(taps.first + 1);
    const float* const after = widened(taps.first + 2);
    for (std::size_t column = 0; column < values.size(); ++column) {
      values[column] = between(before[column], above[column], below[column], after[column], taps.fraction);
    }
  }

  void average(const Taps& taps, std::span<float> values) {
    means_.assign(values.size(), {});
    for (int tap = 0; tap < std::ssize(taps.weights); ++tap) {
      const float* const row = widened(taps.first + tap);
      for (std::size_t column = 0; column < values.size(); ++column)
        means_[column].add(row[column], taps.weights[tap]);
    }
    std::ranges::transform(means_, values.begin(), &Mean::value);
  }

  /// A source row at the new width. It may be up to three before the furthest that was asked for.
  const float* widened(int row) {
    if (row < 0 || row >= source_->rows()) return outside_.data();
    while (source_->rowsRead() <= row) {
      std::vector<float>& slot = recent_[source_->rowsRead() % recent_.size()];
      source_->read(sourceRow_);
      std::ranges::transform(columnTaps_, slot.begin(),
                             [&](const Taps& taps) { return resampleAt(sourceRow_, taps); });
    }
    return recent_[row % recent_.size()].data();
  }

  std::unique_ptr<RowStream> source_;
  std::string name_;
  std::vector<float> sourceRow_;
  std::vector<float> outside_;
  std::vector<Taps> columnTaps_;
  std::array<std::vector<float>, 4> recent_;
  std::vector<Mean> means_;
  bool hasGround_ = false;
};

}  // namespace

std::unique_ptr<RowStream> resampled(std::unique_ptr<RowStream> source, int columns, int rows,
                                     std::string name) {
  if (columns == source->columns() && rows == source->rows()) return source;
  return std::make_unique<Resampled>(std::move(source), columns, rows, std::move(name));
}

}  // namespace meshkiln
