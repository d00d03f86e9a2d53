#pragma once

#include <cstdint>
#include <functional>

#include "simplify/tolerance.hpp"

namespace meshkiln {

/// What the chunks of a whole terrain come to.
struct Totals {
  std::uint64_t triangles = 0;  // Their sum, with any walls and floor.
  double error = 0;             // The largest of their measured errors.
};

/// One pass: simplifies every chunk with this tolerance.
using CountTriangles = std::function<Totals(const Tolerance&)>;

struct BudgetFit {
  bool met = false;  // If not, `totals.triangles` is the least budget that can be.
  Tolerance tolerance;
  Totals totals;  // At that tolerance.
};

/// Finds a tolerance that uses 90 to 100% of `maxTriangles`, or less for an exact mesh. A budget of a few
/// dozen can fall short, and gets the largest count found below it. The same totals give the same search.
BudgetFit fitBudget(std::uint64_t maxTriangles, const Lattice& lattice, const CountTriangles& count);

}  // namespace meshkiln
