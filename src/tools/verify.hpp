#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "base/workers.hpp"

namespace meshkiln {

struct Verification {
  std::uint64_t manifests = 0;
  std::uint64_t files = 0;
  std::uint64_t seams = 0;      // Pairs of neighbouring meshes that were compared.
  std::uint64_t tooCoarse = 0;  // Files whose seams were not, since rounding runs their samples together.
  std::uint64_t shardManifests = 0;  // These are not read.
  std::vector<std::string> faults;   // A line each, which names its files; in the manifests' order.
};

/// Checks a folder against its manifests: each file's presence, size and hash, and then the seams between the
/// files of one manifest that pass. Throws an InputError if there is no such folder, or no manifest in it.
Verification verifyFolder(const std::filesystem::path& folder, Workers& workers);

}  // namespace meshkiln
