#include "simplify/footprint.hpp"

#include <cassert>
#include <cmath>
#include <span>

namespace meshkiln::adaptive {
namespace {

constexpr int kSouthWest = static_cast<int>(Half::SouthWest);
constexpr int kNorthEast = static_cast<int>(Half::NorthEast);

/// `north` is the north-west sample of the first cell.
void markPresent(const float* north, std::ptrdiff_t stride, std::span<std::uint8_t> cells) {
  const float* south = north + stride;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const int halves = (std::isnan(south[i]) ? 0 : kSouthWest) | (std::isnan(north[i + 1]) ? 0 : kNorthEast);
    cells[i] = static_cast<std::uint8_t>(std::isunordered(north[i], south[i + 1]) ? 0 : halves);
  }
}

// A void takes away two of the six triangles at its neighbour, so two patches can touch there in one way
// only: as opposite triangles between opposite voids. One of them is a north-east half, and gives way.
// Two of its sides are rims already, so its loss splits no patch at its other corners: nothing cascades.

/// Whether the north-east half of the cell at `a` is one of such a pair.
bool givesWay(const float* a, std::ptrdiff_t stride) {
  const auto pinched = [](const float* corner, std::ptrdiff_t toVoid, std::ptrdiff_t one,
                          std::ptrdiff_t other) {
    return std::isnan(corner[toVoid]) && std::isnan(corner[-toVoid]) && !std::isnan(corner[one]) &&
           !std::isnan(corner[other]);
  };
  return pinched(a, stride, -1, -stride - 1) || pinched(a + 1, stride + 1, -stride, 1) ||
         pinched(a + stride + 1, 1, stride, stride + 1);
}

void openPinches(const float* north, std::ptrdiff_t stride, std::span<std::uint8_t> cells) {
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (givesWay(north + i, stride)) cells[i] &= kSouthWest;
  }
}

/// Returns whether any half is missing.
bool markMissing(std::span<std::uint8_t> cells) {
  std::uint8_t any = 0;
  for (std::uint8_t& cell : cells) {
    const auto missing = static_cast<std::uint8_t>((cell ^ (kSouthWest | kNorthEast)) << 2);
    cell |= missing;
    any |= missing;
  }
  return any != 0;
}

}  // namespace

Footprint::Footprint(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                     Pinches pinches)
    : columns_(region.columns),
      rows_(region.rows),
      cells_(static_cast<std::size_t>(columns_ + 1) * (rows_ + 1)) {
  assert(overlap(heights.region, region.grown(apronFor(pinches))) == region.grown(apronFor(pinches)));
  const Region known = overlap(region.grown(1), lattice.whole());
  for (int row = known.row; row + 1 < known.row + known.rows; ++row) {
    const float* north = &heights.at(known.column, row);
    const std::span cells(&cells_[indexOf({known.column - region.column, row - region.row})],
                          known.columns - 1);
    markPresent(north, heights.region.columns, cells);
    if (pinches == Pinches::Open) openPinches(north, heights.region.columns, cells);
    hasHoles_ |= markMissing(cells);
  }
}

bool Footprint::covers(Point a, Point b, Point c) const {
  const Point thrice{a.x + b.x + c.x, a.y + b.y + c.y};
  return has({thrice.x / 3, thrice.y / 3}, thrice.x % 3 > thrice.y % 3 ? Half::NorthEast : Half::SouthWest);
}

}  // namespace meshkiln::adaptive
