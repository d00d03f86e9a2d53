#pragma once

#include "build/sink/earlier_run.hpp"
#include "config/config.hpp"

namespace meshkiln {

/// The mark for a manifest's file: hashes of the path of the file that chose the heightmap. A manifest holds
/// base names alone, which do not tell north/dem.tif from south/dem.tif.
std::string originMark(const Config& config);

/// Refuses a run that would wipe out a different world with the same name: a shape of another type, or, under
/// a default name, a terrain from another heightmap. Any other difference makes an ordinary rerun.
/// `shardManifests` are those that a whole run replaces.
void refuseOtherWorld(const Config& config, const ManifestPlace& place,
                      std::vector<std::filesystem::path> shardManifests);

}  // namespace meshkiln
