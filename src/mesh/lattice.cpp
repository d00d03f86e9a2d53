#include "mesh/lattice.hpp"

#include <algorithm>

namespace meshkiln {

Region overlap(const Region& one, const Region& other) {
  const int column = std::max(one.column, other.column);
  const int row = std::max(one.row, other.row);
  return {column, row, std::min(one.column + one.columns, other.column + other.columns) - column,
          std::min(one.row + one.rows, other.row + other.rows) - row};
}

void HeightWindow::moveTo(const Region& next, const Region& known) {
  region = next;
  if (overlap(next, known) == next) {
    values.resize(next.size());
  } else {
    values.assign(next.size(), kVoid);
  }
}

void copySamples(const HeightWindow& from, const Region& region, HeightWindow& to) {
  for (int row = region.row; row < region.row + region.rows; ++row)
    std::copy_n(&from.at(region.column, row), region.columns, &to.at(region.column, row));
}

}  // namespace meshkiln
