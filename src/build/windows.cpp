#include "build/windows.hpp"

#include <cmath>
#include <numeric>
#include <utility>

#include "build/detail.hpp"
#include "raster/row_band.hpp"

namespace meshkiln {
namespace {

/// Fills windows with a terrain's heights: from noise anywhere, from a heightmap as its rows go by.
class HeightFeed {
 public:
  HeightFeed(const Job& job, bool isLastPass)
      : terrain_(*job.preset.terrain), instructions_(job.options.instructions), slots_(job.workers.slots()) {
    if (const Region whole = terrain_.lattice.whole(); terrain_.heightmap) {
      band_.emplace(terrain_.heightmap->stream(whole.columns, whole.rows, isLastPass));
    }
  }

  /// In order.
  void prepare(const Region& region, std::size_t slot, SideTask& decoding) {
    // Past the edge, or neighbours would disagree on a normal.
    slots_[slot].wanted = region.grown(apronFor(pinchesOf(terrain_)));
    if (band_) slots_[slot].rows = band_->take(slots_[slot].wanted, decoding);
  }

  const HeightWindow& fill(std::size_t slot) {
    auto& [wanted, rows, heights] = slots_[slot];
    const Region known = overlap(wanted, terrain_.lattice.whole());
    heights.moveTo(wanted, known);
    if (band_) {
      std::exchange(rows, {}).copyTo(known, heights);
    } else {
      sampleNoise(terrain_.noise, terrain_.lattice, known, instructions_, heights);
    }
    shapeHeights(terrain_.shaping, terrain_.lattice, known, heights);
    if (terrain_.holeHeight) plugHoles(known, heights);
    return heights;
  }

  /// A heightmap's damage may lie in rows that this pass did not need.
  void finish() {
    if (band_) band_->finish();
  }

 private:
  struct Slot {
    Region wanted;
    RowBand::Rows rows;
    HeightWindow heights;
  };

  void plugHoles(const Region& known, HeightWindow& heights) const {
    for (int row = known.row; row < known.row + known.rows; ++row) {
      for (float& height : std::span(&heights.at(known.column, row), known.columns)) {
        if (std::isnan(height)) height = *terrain_.holeHeight;
      }
    }
  }

  const Terrain& terrain_;
  InstructionSet instructions_;
  std::vector<Slot> slots_;
  std::optional<RowBand> band_;
};

}  // namespace

void runPass(const Job& job, const Pass& pass) {
  std::optional<HeightFeed> feed;
  if (job.preset.terrain) feed.emplace(job, pass.isLast);
  SideTask decoding;
  const auto prepare = [&](std::size_t index, std::size_t slot) {
    if (feed) feed->prepare(pass.regionAt(index), slot, decoding);
  };
  const auto produce = [&](std::size_t index, std::size_t slot) {
    pass.produce(index, slot, feed ? &feed->fill(slot) : nullptr);
  };
  const auto consume = [&](std::size_t index, std::size_t slot) {
    pass.consume(index, slot);
    if (job.options.progress) job.options.progress(index + 1, pass.count);
  };
  job.workers.inOrder(pass.count, {prepare, produce, consume, &decoding});
  if (feed) feed->finish();
}

std::function<Region(std::size_t)> chunkRegions(const Job& job, std::span<const std::uint32_t> chunks) {
  return [&job, chunks](std::size_t index) { return job.plan.at(chunks[index]).patches.front().region; };
}

std::vector<std::uint32_t> allChunks(const ChunkPlan& plan) {
  std::vector<std::uint32_t> chunks(plan.count());
  std::iota(chunks.begin(), chunks.end(), 0);
  return chunks;
}

}  // namespace meshkiln
