#include "mesh/chunk_grid.hpp"

#include <algorithm>

namespace meshkiln {
namespace {

/// Adds a grid of `across` x `down` cells that is cut into `columns` x `rows` patches.
void addGrid(GridCounts& counts, std::uint64_t across, std::uint64_t down, std::uint64_t columns,
             std::uint64_t rows) {
  counts.samples += (across + columns) * (down + rows);
  counts.edges += across * (down + rows) + down * (across + columns);
  counts.cells += across * down;
}

}  // namespace

GridCounts countsOf(const Chunk& chunk) {
  GridCounts counts;
  for (const Patch& patch : chunk.patches)
    addGrid(counts, patch.region.columns - 1, patch.region.rows - 1, 1, 1);
  return counts;
}

ChunkGrid::ChunkGrid(std::vector<Sheet> sheets, int side) : sheets_(std::move(sheets)), cells_(side - 1) {
  std::uint64_t samples = 0;
  for (const Sheet& sheet : sheets_) samples += sheet.lattice().whole().size();
  oneChunk_ = sheets_.size() > 1 && samples <= static_cast<std::uint64_t>(side) * side;
  if (oneChunk_) cells_ = kUnlimitedChunkSide;
}

std::uint64_t ChunkGrid::chunksAlong(const SheetAxis& direction) const {
  return (direction.axis.cells - 1) / cells_ + 1;
}

std::uint64_t ChunkGrid::chunksOf(const Sheet& sheet) const {
  return chunksAlong(sheet.across) * chunksAlong(sheet.down);
}

std::uint64_t ChunkGrid::count() const {
  if (oneChunk_) return 1;
  std::uint64_t count = 0;
  for (const Sheet& sheet : sheets_) count += chunksOf(sheet);
  return count;
}

Chunk ChunkGrid::at(std::uint64_t index) const {
  if (oneChunk_) {
    Chunk whole;
    for (const Sheet& sheet : sheets_) whole.patches.push_back({&sheet, sheet.lattice().whole()});
    return whole;
  }
  const Sheet* sheet = sheets_.data();
  for (; index >= chunksOf(*sheet); ++sheet) index -= chunksOf(*sheet);
  const int x = static_cast<int>(index % chunksAlong(sheet->across));
  const int z = static_cast<int>(index / chunksAlong(sheet->across));
  const Region region{x * cells_, z * cells_, std::min(cells_, sheet->across.axis.cells - x * cells_) + 1,
                      std::min(cells_, sheet->down.axis.cells - z * cells_) + 1};
  return {sheet->name, x, z, {{sheet, region}}};
}

GridCounts ChunkGrid::total() const {
  GridCounts counts;
  for (const Sheet& sheet : sheets_) {
    addGrid(counts, sheet.across.axis.cells, sheet.down.axis.cells, chunksAlong(sheet.across),
            chunksAlong(sheet.down));
  }
  return counts;
}

Chunk ChunkGrid::largest() const {
  Chunk largest = at(0);
  std::uint64_t first = 0;
  for (const Sheet& sheet : sheets_) {
    if (Chunk chunk = at(first); countsOf(chunk).samples > countsOf(largest).samples)
      largest = std::move(chunk);
    first += chunksOf(sheet);
  }
  return largest;
}

}  // namespace meshkiln
