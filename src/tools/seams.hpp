#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tools/borders.hpp"
#include "tools/verify.hpp"

namespace meshkiln {

/// Compares each chunk of one manifest with its neighbours. Holds a row of chunks' borders, and the rims of
/// a cube's faces.
class SeamChecker {
 public:
  /// Seams and their faults are added to `result`.
  SeamChecker(ManifestSettings settings, Verification& result)
      : settings_(std::move(settings)), result_(result) {}

  /// Chunks must come face by face and row by row.
  void add(const ChunkPlace& chunk, ChunkBorders borders);

  /// Compares a cube's faces with each other.
  void finish();

 private:
  using RowAndColumn = std::pair<std::int64_t, std::int64_t>;

  /// The outermost chunks that have been seen on one side of a face.
  struct Rim {
    std::int64_t outward = std::numeric_limits<std::int64_t>::min();  // Their row or column, signed outwards.
    std::vector<ChunkBorders> chunks;
  };

  void compareWith(RowAndColumn neighbour, ChunkBorders::Side itsSide, const ChunkBorders& borders,
                   ChunkBorders::Side ownSide);
  void keepRims(const ChunkPlace& chunk, const ChunkBorders& borders);
  void compareRims(const Rim& one, int oneSide, const Rim& other, int otherSide);

  ManifestSettings settings_;
  Verification& result_;
  std::string face_;
  std::map<RowAndColumn, std::vector<ChunkBorders>> recent_;  // The last row, at every level.
  std::map<std::pair<std::string, int>, Rim> rims_;           // By face and side.
};

}  // namespace meshkiln
