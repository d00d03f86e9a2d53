#include "simplify/border.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace meshkiln::adaptive {
namespace {

// A chunk cannot add vertices to a border that it shares, so a long border edge with detail beside it would
// leave slivers. Detail lies near short edges, so an edge is at most about this many times as long as the
// next.
constexpr std::size_t kGrowth = 3;

/// For the same reason a border uses only part of the error, and less where oblong cells bring the next
/// samples closer to it.
double shareOfError(const Axis& along, const Axis& across) {
  return 0.6 * std::sqrt(std::clamp(across.spacing / along.spacing, 0.25, 1.0));
}

struct Sample {
  Point point;
  double height;
  double bound;  // Negative where the sample has to be a vertex.
};

/// The farthest sample that a straight line from the first can reach, passing all between within bounds.
std::size_t reach(std::span<const Sample> line) {
  // The slopes that pass all samples so far; each sample narrows the range.
  double lowest = -std::numeric_limits<double>::infinity(), highest = -lowest;
  std::size_t best = 1;
  // Looking only so far past the best keeps the time for a whole side linear.
  for (std::size_t i = 1; i < line.size() && i <= 2 * best + 16 && lowest <= highest; ++i) {
    const double rise = line[i].height - line[0].height, run = static_cast<double>(i);
    if (lowest <= rise / run && rise / run <= highest) best = i;
    if (line[i].bound < 0) break;
    lowest = std::max(lowest, (rise - line[i].bound) / run);
    highest = std::min(highest, (rise + line[i].bound) / run);
  }
  return best;
}

double errorOfChord(std::span<const Sample> line) {
  const double rise = line.back().height - line[0].height, run = static_cast<double>(line.size() - 1);
  double error = 0;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    error =
        std::max(error, std::abs((line[i].height - line[0].height) * run - rise * static_cast<double>(i)));
  }
  return error / run;
}

/// Where a side's vertices are, in samples from its start; the first is 0.
using Cuts = std::vector<std::size_t>;

/// Goes on to the sample `end` in the longest steps that keep the bounds.
void extend(Cuts& cuts, std::span<const Sample> line, std::size_t end) {
  while (cuts.back() < end) cuts.push_back(cuts.back() + reach(line.first(end + 1).subspan(cuts.back())));
}

/// As `extend`, but in steps that grow from about `first` at the start and shrink to about `last` at the end.
void extendGraded(Cuts& cuts, std::span<const Sample> line, std::size_t end, std::size_t first,
                  std::size_t last) {
  if (2 * (end - cuts.back()) > 3 * std::min(first, last)) {
    if (first <= last) {
      extend(cuts, line, cuts.back() + first);
      extendGraded(cuts, line, end, first * kGrowth, last);
    } else {
      extendGraded(cuts, line, end - last, first, last * kGrowth);
    }
  }
  extend(cuts, line, end);
}

/// Finds the fewest vertices, and then adds those that grade the steps between them.
Cuts cutsOf(std::span<const Sample> line) {
  Cuts fewest{0}, graded{0};
  extend(fewest, line, line.size() - 1);
  for (std::size_t i = 1; i < fewest.size(); ++i) {
    const std::size_t before = i > 1 ? fewest[i - 1] - fewest[i - 2] : line.size();
    const std::size_t after = i + 1 < fewest.size() ? fewest[i + 1] - fewest[i] : line.size();
    extendGraded(graded, line, fewest[i], before * kGrowth, after * kGrowth);
  }
  return graded;
}

}  // namespace

Border simplifyBorder(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                      const Footprint& footprint, const Tolerance& tolerance) {
  const std::int64_t finerUntil = sweepLimit(tolerance, lattice);
  const auto sampleAt = [&](Point p, double share) -> Sample {
    const int column = region.column + p.x, row = region.row + p.y;
    const double error =
        sweepOf(column, row) < finerUntil ? tolerance.finer.borderError : tolerance.borderError;
    const bool free = footprint.touches(p) && !footprint.onRim(p);
    return {p, heights.at(column, row), free ? share * error : -1};
  };
  Border border;
  std::vector<Sample> line;
  // Each side runs east or south, whichever chunk it is seen from.
  const auto addSide = [&](Point first, Point step, int count) {
    const double share =
        step.x == 1 ? shareOfError(lattice.x, lattice.z) : shareOfError(lattice.z, lattice.x);
    line.clear();
    for (int i = 0; i < count; ++i)
      line.push_back(sampleAt({first.x + i * step.x, first.y + i * step.y}, share));
    std::size_t from = 0;
    for (const std::size_t cut : cutsOf(line)) {
      if (footprint.touches(line[cut].point)) border.vertices.push_back(line[cut].point);
      if (cut > from + 1)
        border.error = std::max(border.error, errorOfChord(std::span(line).first(cut + 1).subspan(from)));
      from = cut;
    }
  };
  for (const int y : {0, region.rows - 1}) addSide({0, y}, {1, 0}, region.columns);
  for (const int x : {0, region.columns - 1}) addSide({x, 0}, {0, 1}, region.rows);
  return border;
}

}  // namespace meshkiln::adaptive
