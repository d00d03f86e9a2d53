#pragma once

#include "simplify/gauge.hpp"
#include "simplify/network.hpp"

namespace meshkiln::adaptive {

/// Removes every inner vertex whose gap can be filled within the gauge's bound and with no sliver.
void thin(Network& network, const Gauge& gauge, const Metric& metric);

}  // namespace meshkiln::adaptive
