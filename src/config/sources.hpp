#pragma once

#include "config/request.hpp"
#include "config/settings.hpp"

namespace meshkiln {

/// Lays the request's sources over each other: what the preset extends, the preset, the command line.
Settings gatherSettings(const Request& request, const Warn& warn);

void applyOverride(const Override& given, Settings& settings, const Warn& warn);

}  // namespace meshkiln
