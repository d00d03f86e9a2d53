#pragma once

#include <string>

#include "build/job.hpp"

namespace meshkiln {

/// NAME_X_Z or NAME_FACE_X_Z; NAME alone for the only chunk of a single file.
std::string chunkName(const Job& job, const Chunk& chunk);

/// With _LODn where there are levels; in a single file, level 0 goes without.
std::string levelName(const Job& job, const Chunk& chunk, std::size_t level);

std::string colliderName(const Job& job, const Chunk& chunk);

/// STEM_collider.EXT.
std::filesystem::path colliderFileBeside(const std::filesystem::path& mesh);

}  // namespace meshkiln
