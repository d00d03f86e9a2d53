#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "manifest/manifest.hpp"

namespace meshkiln {

/// What a reader needs of a manifest besides its files.
struct ManifestFacts {
  bool zUp = false;
};

/// Hands over each entry in turn, holding none. Throws an InputError for a file that is no manifest of
/// a format that this release knows, or that lists a file outside its folder.
ManifestFacts readManifest(const std::filesystem::path& path,
                           const std::function<void(const ManifestEntry&)>& take);

/// The manifests directly in `folder`, by name.
std::vector<std::filesystem::path> manifestsIn(const std::filesystem::path& folder);

bool isManifestName(const std::filesystem::path& path);

}  // namespace meshkiln
