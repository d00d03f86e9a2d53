#pragma once

#include <optional>

#include "build/run.hpp"
#include "fuzz/sandbox.hpp"

namespace meshkiln::fuzz {

/// A path that ends in a slash is a folder.
Destination destinationOf(const std::string& output);

/// These build a sound preset, to make a seed or a fixture.
void build(const Request& request, const std::optional<Shard>& shard = {});
void build(std::string_view preset, const std::string& output, const std::optional<Shard>& shard = {});

/// Writes the files that fuzzed presets can name: grey.pgm, voids.r32, tile.png and base.json.
void saveInputs();

/// Loads the request, and builds it if it is small or can be made so. Its meshes must then be valid.
void requireValidMeshes(Request request);

}  // namespace meshkiln::fuzz
