// Laplace's equation by multigrid: relaxing removes the error that changes from sample to sample, and the
// smooth remainder is solved for on a grid of every other sample, and so on. The work is proportional to the
// voids, and is a fixed sequence of operations, so every machine gets the same values.

#include "raster/fill.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <vector>

#include "raster/decoding.hpp"

namespace meshkiln {
namespace {

constexpr int kCycles = 8;
constexpr int kSweeps = 2;

/// Unknown samples side by side.
struct Run {
  int row;
  int first;
  int end;
};

struct Level {
  int columns = 0;
  int rows = 0;
  std::span<float> values;   // Heights on the finest level; corrections to the level above on the others.
  std::vector<float> owned;  // What `values` refers to, on the others.
  std::vector<float> load;   // What the level above still lacks. Empty on the finest.
  std::vector<Run> runs;

  std::size_t indexOf(int column, int row) const { return static_cast<std::size_t>(row) * columns + column; }
};

template <typename IsUnknown>
void findRuns(Level& level, IsUnknown isUnknown) {
  for (int row = 0; row < level.rows; ++row) {
    for (int column = 0; column < level.columns; ++column) {
      const int first = column;
      while (column < level.columns && isUnknown(column, row)) ++column;
      if (column > first) level.runs.push_back({row, first, column});
    }
  }
}

/// A coarse sample is unknown only if all that it would correct are, so no valid sample is ever disturbed.
void coarsen(const Level& fine, Level& coarse) {
  std::vector<std::uint8_t> unknown(fine.values.size());
  for (const Run& run : fine.runs)
    std::fill_n(&unknown[fine.indexOf(run.first, run.row)], run.end - run.first, 1);
  coarse.columns = fine.columns / 2 + 1;
  coarse.rows = fine.rows / 2 + 1;
  findRuns(coarse, [&](int column, int row) {
    for (int z = std::max(2 * row - 1, 0); z <= std::min(2 * row + 1, fine.rows - 1); ++z) {
      for (int x = std::max(2 * column - 1, 0); x <= std::min(2 * column + 1, fine.columns - 1); ++x) {
        if (unknown[fine.indexOf(x, z)] == 0) return false;
      }
    }
    return true;
  });
  if (coarse.runs.empty()) return;
  coarse.owned.resize(coarse.indexOf(0, coarse.rows));
  coarse.load.resize(coarse.owned.size());
  coarse.values = coarse.owned;
}

struct Pull {
  double force;  // The neighbours' summed differences, and the load: 0 once solved.
  int neighbours;
};

Pull pullOn(const Level& level, int column, int row) {
  const std::size_t index = level.indexOf(column, row);
  const double own = level.values[index];
  Pull pull{level.load.empty() ? 0.0 : level.load[index], 0};
  const auto add = [&](std::size_t neighbour) {
    pull.force += level.values[neighbour] - own;
    ++pull.neighbours;
  };
  if (column > 0) add(index - 1);
  if (column + 1 < level.columns) add(index + 1);
  if (row > 0) add(index - level.columns);
  if (row + 1 < level.rows) add(index + level.columns);
  return pull;
}

/// Gauss-Seidel, on the squares of a chessboard in turn.
void relax(Level& level) {
  for (int pass = 0; pass < 2 * kSweeps; ++pass) {
    for (const Run& run : level.runs) {
      for (int column = run.first + (run.first + run.row + pass) % 2; column < run.end; column += 2) {
        const Pull pull = pullOn(level, column, run.row);
        level.values[level.indexOf(column, run.row)] +=
            static_cast<float>(pull.force) / static_cast<float>(pull.neighbours);
      }
    }
  }
}

/// Calls `visit` for each unknown of `fine` with the four coarse samples around it, which may coincide.
template <typename Visit>
void forEachUnknown(const Level& fine, const Level& coarse, Visit visit) {
  for (const Run& run : fine.runs) {
    const std::size_t above = coarse.indexOf(0, run.row / 2);
    const std::size_t below = coarse.indexOf(0, (run.row + 1) / 2);
    for (int column = run.first; column < run.end; ++column) {
      const int left = column / 2;
      const int right = (column + 1) / 2;
      visit(column, run.row, std::array{above + left, above + right, below + left, below + right});
    }
  }
}

void cycle(std::deque<Level>& levels, std::size_t depth) {
  Level& fine = levels[depth];
  relax(fine);
  if (depth + 1 < levels.size()) {
    Level& coarse = levels[depth + 1];
    for (const Run& run : coarse.runs) {
      std::fill_n(&coarse.values[coarse.indexOf(run.first, run.row)], run.end - run.first, 0.0F);
      std::fill_n(&coarse.load[coarse.indexOf(run.first, run.row)], run.end - run.first, 0.0F);
    }
    forEachUnknown(fine, coarse, [&](int column, int row, const auto& around) {
      const auto share = static_cast<float>(pullOn(fine, column, row).force / 4);
      for (const std::size_t index : around) coarse.load[index] += share;
    });
    // Twice, which makes up for the coarse grid's cruder outline.
    cycle(levels, depth + 1);
    cycle(levels, depth + 1);
    forEachUnknown(fine, coarse, [&](int column, int row, const auto& around) {
      float sum = 0;
      for (const std::size_t index : around) sum += coarse.values[index];
      fine.values[fine.indexOf(column, row)] += sum / 4;
    });
  }
  relax(fine);
}

/// Draws a straight line over each gap among `count` values that lie `stride` apart, level at either end.
void bridgeGaps(float* values, std::size_t count, std::size_t stride) {
  for (std::size_t end = 0; end < count; ++end) {
    const std::size_t first = end;
    while (end < count && std::isnan(values[end * stride])) ++end;
    if (end == first || end - first == count) continue;
    const double left = values[(first > 0 ? first - 1 : end) * stride];
    const double right = values[(end < count ? end : first - 1) * stride];
    const double step = (right - left) / static_cast<double>(end - first + 1);
    for (std::size_t index = first; index < end; ++index) {
      values[index * stride] = static_cast<float>(left + step * static_cast<double>(index - first + 1));
    }
  }
}

/// A first guess, which for a hole in a plane is already the answer.
void guess(Level& level) {
  bool hasEmptyRow = false;
  for (int row = 0; row < level.rows; ++row) {
    float* const values = &level.values[level.indexOf(0, row)];
    bridgeGaps(values, level.columns, 1);
    hasEmptyRow = hasEmptyRow || std::isnan(*values);
  }
  if (!hasEmptyRow) return;
  for (int column = 0; column < level.columns; ++column)
    bridgeGaps(&level.values[column], level.rows, level.columns);
}

}  // namespace

void fillVoids(std::span<float> values, int columns) {
  std::deque<Level> levels(1);
  Level& finest = levels.front();
  finest.columns = columns;
  finest.rows = static_cast<int>(values.size() / columns);
  finest.values = values;
  findRuns(finest, [&](int column, int row) { return std::isnan(values[finest.indexOf(column, row)]); });
  RasterStats valid;
  for (int row = 0; row < finest.rows; ++row) valid.include(values.subspan(finest.indexOf(0, row), columns));

  while (!levels.back().runs.empty() && std::max(levels.back().columns, levels.back().rows) > 2) {
    const Level& fine = levels.back();
    coarsen(fine, levels.emplace_back());
  }
  if (levels.size() > 1 && levels.back().runs.empty()) levels.pop_back();

  guess(finest);
  for (int round = 0; round < kCycles; ++round) cycle(levels, 0);
  for (float& value : values) value = std::clamp(value, valid.low, valid.high);
}

}  // namespace meshkiln
