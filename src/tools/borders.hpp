#pragma once

#include <array>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

#include "target/read_manifest.hpp"

namespace meshkiln {

/// In the world, with Y up whatever the file has.
struct BorderVertex {
  glm::dvec3 position;
  glm::vec3 normal;  // Zero where a neighbour need not have the same.
};

/// What a mesh has along one of its four sides. Beside a hole, that can be short of the chunk's border.
struct BorderSide {
  int along = 0;                                 // The world axis that it runs along.
  int across = 0;                                // The world axis that leaves the chunk here.
  double outward = 1;                            // 1 or -1: which way along `across` that is.
  double farthest = 0;                           // The mesh's greatest coordinate in that direction.
  std::vector<BorderVertex> vertices;            // In order along the side, each once.
  std::vector<std::pair<double, double>> edges;  // Where each starts and ends along the side; in order.
};

/// All that seams need of one level, or the collider, of a chunk.
struct ChunkBorders {
  enum Side { Left, Right, Top, Bottom };  // As the ground, or a cube's face, is seen from outside.

  std::string file;
  bool collider = false;
  double tolerance = 0;  // How far rounding can set apart two copies of a vertex; 0 if they must be equal.
  double radius = 0;     // Vertices this close, ignoring height, stand for the same sample.
  std::array<BorderSide, 4> sides;
};

/// Reads a chunk's file: one result, or two if it holds its own collider. Gives none where rounding is so
/// coarse that samples run together. Throws an InputError if the file has no mesh that can be read.
std::vector<ChunkBorders> readBorders(const std::filesystem::path& path, const ManifestEntry& entry,
                                      const ManifestSettings& settings);

}  // namespace meshkiln
