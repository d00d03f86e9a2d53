#include "build/plan.hpp"

#include <cmath>
#include <numbers>
#include <numeric>
#include <set>

namespace meshkiln {

Plan::Plan(const Scene& scene) : scene_(&scene), chunks_(scene.grid.count()) {
  std::iota(chunks_.begin(), chunks_.end(), 0);
}

std::vector<TileId> Plan::tilesOf(std::uint32_t chunk) const {
  const Chunk place = scene_->grid.at(chunk);
  std::vector<TileId> tiles;
  while (tiles.size() < scene_->levels())
    tiles.push_back({static_cast<int>(tiles.size()), place.x, place.z, place.face});
  return tiles;
}

GridCounts Plan::counts() const {
  if (isWhole()) return scene_->grid.total();
  GridCounts total;
  for (const std::uint32_t chunk : chunks_) {
    const GridCounts counts = countsOf(scene_->grid.at(chunk));
    total = {total.samples + counts.samples, total.edges + counts.edges, total.cells + counts.cells};
  }
  return total;
}

Plan Plan::sample(std::size_t count) const {
  // Steps of the golden ratio spread evenly, and fall in step with no row length.
  std::set<std::uint32_t> chosen;
  for (double place = 0; chosen.size() < std::min(count, chunks_.size());
       place = std::fmod(place + std::numbers::phi, 1)) {
    chosen.insert(chunks_[static_cast<std::size_t>(place * static_cast<double>(chunks_.size()))]);
  }
  Plan part = where([&](std::uint32_t chunk) { return chosen.contains(chunk); });
  part.isSample_ = !part.isWhole();
  return part;
}

}  // namespace meshkiln
