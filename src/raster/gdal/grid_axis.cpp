#include "raster/gdal/grid_axis.hpp"

#include <algorithm>

namespace meshkiln::gdal {

void AxisValues::add(double value) {
  const auto span = std::ranges::lower_bound(spans_, value, {}, &Span::high);
  if (span != spans_.end() && span->low <= value) return;
  pending_.push_back(value);
  if (pending_.size() > 1024 + spans_.size() / 4) absorbPending();
}

std::vector<GridAxis> AxisValues::axes() {
  absorbPending();
  if (spans_.size() == 1) return {{spans_[0].low, spans_[0].high, 1}};
  // The gaps within a column are at most a tenth of a step, and those between columns at least nine tenths.
  constexpr double kLeastJump = 8;
  std::vector<GridAxis> axes;
  double before = 0;
  for (const double gap : sortedGaps()) {
    if (gap >= kLeastJump * before) {
      if (const auto axis = axisThrough(joined(spans_, before))) axes.push_back(*axis);
    }
    before = gap;
  }
  return axes;
}

void AxisValues::absorbPending() {
  constexpr std::size_t kMostSpans = 400'000;  // Half as many again as the widest heightmap has columns.
  std::ranges::sort(pending_);
  const auto known = std::ssize(spans_);
  for (const double value : pending_) spans_.push_back({value, value});
  pending_.clear();
  std::ranges::inplace_merge(spans_, spans_.begin() + known, {}, &Span::low);
  spans_ = joined(spans_, 0);
  if (spans_.size() > kMostSpans) spans_ = joined(spans_, sortedGaps()[spans_.size() / 4]);
}

std::vector<double> AxisValues::sortedGaps() const {
  std::vector<double> gaps;
  for (std::size_t index = 1; index < spans_.size(); ++index)
    gaps.push_back(spans_[index].low - spans_[index - 1].high);
  std::ranges::sort(gaps);
  return gaps;
}

std::vector<AxisValues::Span> AxisValues::joined(const std::vector<Span>& spans, double widestGap) {
  std::vector<Span> result;
  for (const Span& span : spans) {
    if (result.empty() || span.low - result.back().high > widestGap) result.push_back(span);
    result.back().high = span.high;
  }
  return result;
}

std::optional<GridAxis> AxisValues::axisThrough(const std::vector<Span>& spans) {
  std::vector<double> gaps;
  for (std::size_t index = 1; index < spans.size(); ++index)
    gaps.push_back(spans[index].middle() - spans[index - 1].middle());
  // The rounding of neighbours cancels in their mean, which is then close enough to count the longer gaps.
  const double least = std::ranges::min(gaps);
  double sum = 0, neighbours = 0, steps = 0;
  for (const double gap : gaps) {
    if (gap > 1.5 * least) continue;
    sum += gap;
    ++neighbours;
  }
  for (const double gap : gaps) steps += std::round(gap / (sum / neighbours));
  if (!(steps < 1e9)) return std::nullopt;

  const GridAxis axis{spans.front().middle(), spans.back().middle(), static_cast<int>(steps) + 1};
  constexpr double kTolerance = 0.11;  // The two ends may be a twentieth off as well.
  const auto isInPlace = [&](const Span& span) {
    const double place = axis.low + axis.indexOf(span.middle()) * axis.step();
    return std::max(place - span.low, span.high - place) <= kTolerance * axis.step();
  };
  return std::ranges::all_of(spans, isInPlace) ? std::optional(axis) : std::nullopt;
}

}  // namespace meshkiln::gdal
