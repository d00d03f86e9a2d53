#pragma once

#include "build/sink/earlier_run.hpp"
#include "config/config.hpp"

namespace meshkiln {

/// The mark for a manifest's file. A manifest names its heightmap by the base name alone, which does not tell
/// north/dem.tif from south/dem.tif. Empty where there is no heightmap.
std::string heightmapMark(const Config& config);

/// Refuses a run that would wipe out a different world with the same name: a shape of another type, or, under
/// a default name, a terrain from another heightmap. Any other difference makes an ordinary rerun.
void refuseOtherWorld(const Config& config, const ManifestPlace& place,
                      const std::vector<std::filesystem::path>& shardManifests);

}  // namespace meshkiln
