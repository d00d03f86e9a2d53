#pragma once

#include <vector>

#include "simplify/footprint.hpp"
#include "simplify/tolerance.hpp"

namespace meshkiln::adaptive {

struct Border {
  std::vector<Point> vertices;
  double error = 0;  // Measured at the samples that are left out.
};

/// Chooses the vertices of a region's four sides, each from its own samples and the rims that touch it, so
/// that the chunk on the other side chooses the same.
Border simplifyBorder(const HeightWindow& heights, const Lattice& lattice, const Region& region,
                      const Footprint& footprint, const Tolerance& tolerance);

}  // namespace meshkiln::adaptive
