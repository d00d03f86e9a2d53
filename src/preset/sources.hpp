#pragma once

#include "preset/request.hpp"
#include "preset/settings.hpp"

namespace meshkiln {

/// Lays the request's sources over each other: what the preset extends, the preset, the command line.
Settings gatherSettings(const Request& request, const Warn& warn);

void applyOverride(const Override& given, Settings& settings, const Warn& warn);

}  // namespace meshkiln
