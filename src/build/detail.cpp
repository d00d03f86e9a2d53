#include "build/detail.hpp"

#include "base/text.hpp"
#include "build/windows.hpp"
#include "simplify/budget.hpp"

namespace meshkiln {
namespace {

Totals countTriangles(const Job& job, std::span<const std::uint32_t> chunks, const Tolerance& tolerance) {
  std::vector<SimplifyScratch> scratch(job.workers.slots());
  std::vector<Totals> ofChunk(job.workers.slots());
  Totals all;
  const auto regionAt = chunkRegions(job, chunks);
  const auto produce = [&](std::size_t index, std::size_t slot, const HeightWindow* heights) {
    const ChunkSurface surface = surfaceOf(job, *heights, regionAt(index), tolerance, scratch[slot]);
    ofChunk[slot] = {surface.top.triangles() + surface.underside.triangles(), surface.top.error};
  };
  const auto consume = [&](std::size_t, std::size_t slot) {
    all = {all.triangles + ofChunk[slot].triangles, std::max(all.error, ofChunk[slot].error)};
  };
  runPass(job, {chunks.size(), regionAt, produce, consume});
  return all;
}

}  // namespace

bool simplifies(const Preset& preset) {
  if (!preset.terrain) return false;
  return preset.terrain->detail.adaptive() || preset.levels() > 1 ||
         (preset.collider && preset.collider->maxError);
}

void settleTolerance(Job& job) {
  if (!job.preset.terrain) return;
  const Detail& detail = job.preset.terrain->detail;
  if (detail.maxError) job.tolerance = {*detail.maxError, *detail.maxError};
  if (!detail.maxTriangles) return;
  // Every shard counts all chunks, to reach the same tolerance. A dry run gives its sample a share.
  const bool sampled = job.options.dryRun && !job.hasAllChunks();
  const std::vector<std::uint32_t> chunks = sampled ? job.chunks : allChunks(job.plan);
  const auto budget =
      static_cast<std::uint64_t>(static_cast<double>(*detail.maxTriangles) * shareOfCells(job.plan, chunks));
  const BudgetFit fit = fitBudget(budget, job.preset.terrain->lattice, [&](const Tolerance& tolerance) {
    return countTriangles(job, chunks, tolerance);
  });
  job.tolerance = fit.tolerance;
  if (sampled) return;
  if (!fit.met) {
    throw InputError("{}: {} cannot be met; the least is {}{}", detail.budgetPlace, *detail.maxTriangles,
                     fit.totals.triangles, job.plan.count() > 1 ? ", or fewer with larger chunks" : "");
  }
  if (!detail.lods.empty()) checkLevelRises(detail.lodsPlace, 1, detail.lods.front(), fit.totals.error);
}

std::optional<Tolerance> toleranceOfLevel(const Job& job, std::size_t level) {
  if (level == 0) return job.tolerance;
  return coarserLevel(job.tolerance.value_or(Tolerance{0, kEveryBorderSample}),
                      job.preset.terrain->detail.lods[level - 1]);
}

ChunkSurface surfaceOf(const Job& job, const HeightWindow& heights, const Region& region,
                       const std::optional<Tolerance>& tolerance, SimplifyScratch& scratch) {
  const Terrain& terrain = *job.preset.terrain;
  ChunkSurface surface{
      tolerance ? simplify(heights, terrain.lattice, region, *tolerance, scratch, pinchesOf(terrain))
                : fullResolution(heights, terrain.lattice, region, pinchesOf(terrain)),
      {},
      tolerance.has_value()};
  if (terrain.detail.floor && !surface.top.indices.empty()) {
    surface.underside = undersideOf(surface.top, heights, terrain.lattice, region,
                                    job.toFolder() ? Enclosure::Chunk : Enclosure::Terrain);
  }
  return surface;
}

}  // namespace meshkiln
