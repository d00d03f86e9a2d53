#pragma once

#include "base/error.hpp"
#include "build/index.hpp"

namespace meshkiln {

/// Joins the shards' manifests of each name in `folder` into the one that a single run writes, and removes
/// them. Changes nothing unless every name is complete. A folder that is merged already is left as it is.
Summary mergeShards(const std::filesystem::path& folder, const Warn& warn);

}  // namespace meshkiln
