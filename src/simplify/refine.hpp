#pragma once

#include <cstdint>

#include "simplify/gauge.hpp"
#include "simplify/network.hpp"

namespace meshkiln::adaptive {

/// Inserts samples until every face is within the gauge's bound, and no sliver is left that
/// a new vertex could mend. Borders and rims stay as they are.
void refine(Network& network, const Gauge& gauge, const Metric& metric);

/// Inserts `count` samples, the worst first; fewer if every face comes within the gauge's bound.
void insertWorst(Network& network, const Gauge& gauge, const Metric& metric, std::uint64_t count);

}  // namespace meshkiln::adaptive
