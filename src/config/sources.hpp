#pragma once

#include "config/request.hpp"
#include "config/settings.hpp"

namespace meshkiln {

/// Lays the request's sources over each other: what the preset extends, the preset, the command line.
Settings gatherSettings(const Request& request, const Warn& warn);

/// For a preset that `gatherSettings` refuses: every file that a text in it, or in those it extends, could
/// name.
std::vector<std::filesystem::path> filesMentionedIn(const std::string& preset);

void applyOverride(const Override& given, Settings& settings, const Warn& warn);

}  // namespace meshkiln
