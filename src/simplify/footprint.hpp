#pragma once

#include <cstdint>
#include <vector>

#include "simplify/predicates.hpp"
#include "simplify/triangulation.hpp"

namespace meshkiln::adaptive {

/// The two triangles of a cell: `a c d` and `d b a`.
///
///     a---b
///     | \ |
///     c---d
enum class Half : std::uint8_t { SouthWest = 1, NorthEast = 2 };

/// Which full-resolution triangles belong to the surface, in a region and one cell around it.
/// Neighbouring chunks agree wherever their footprints overlap.
class Footprint {
 public:
  Footprint(const HeightWindow& heights, const Lattice& lattice, const Region& region, Pinches pinches);

  int columns() const { return columns_; }
  int rows() const { return rows_; }
  bool hasHoles() const { return hasHoles_; }

  /// A cell is named by its north-west sample, from (-1, -1).
  bool has(Point cell, Half half) const { return (cells_[indexOf(cell)] & static_cast<int>(half)) != 0; }
  /// Whether the surface lies under the centroid of a triangle.
  bool covers(Point a, Point b, Point c) const;
  bool touches(Point sample) const { return (around(sample) & kPresent) != 0; }
  /// Whether both the surface and a hole touch the sample. What lies beyond the terrain is no hole.
  bool onRim(Point sample) const { return touches(sample) && (around(sample) & kMissing) != 0; }

 private:
  // A cell holds the bits of its present halves, and above them those of its missing halves.
  static constexpr int kPresent = 0b0011;
  static constexpr int kMissing = 0b1100;

  std::size_t indexOf(Point cell) const {
    return static_cast<std::size_t>(cell.y + 1) * (columns_ + 1) + (cell.x + 1);
  }
  /// The bits of the six triangles that meet at a sample, merged.
  int around(Point p) const {
    return cells_[indexOf(p)] | cells_[indexOf({p.x - 1, p.y - 1})] |
           (cells_[indexOf({p.x, p.y - 1})] & 0b0101) | (cells_[indexOf({p.x - 1, p.y})] & 0b1010);
  }

  int columns_;
  int rows_;
  bool hasHoles_ = false;
  std::vector<std::uint8_t> cells_;
};

}  // namespace meshkiln::adaptive
