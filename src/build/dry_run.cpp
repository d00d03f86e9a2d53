#include "build/dry_run.hpp"

#include <cmath>
#include <numbers>
#include <set>

#include "build/forecast.hpp"
#include "build/write_meshes.hpp"

namespace meshkiln {
namespace {

/// Steps of the golden ratio spread evenly, and fall in step with no row length.
std::vector<std::uint32_t> sampleOf(const std::vector<std::uint32_t>& chunks) {
  constexpr std::size_t kSampled = 16;
  if (chunks.size() <= kSampled) return chunks;
  std::set<std::uint32_t> sample;
  for (double place = 0; sample.size() < kSampled; place = std::fmod(place + std::numbers::phi, 1)) {
    sample.insert(chunks[static_cast<std::size_t>(place * static_cast<double>(chunks.size()))]);
  }
  return {sample.begin(), sample.end()};
}

std::uint64_t scaled(std::uint64_t count, double factor) {
  return std::llround(static_cast<double>(count) * factor);
}

}  // namespace

void forecastMeshes(Job& job, Ledger& ledger) {
  const std::vector<std::uint32_t> chunks = std::exchange(job.chunks, sampleOf(job.chunks));
  writeMeshes(job, ledger);
  Summary& plan = ledger.summary();
  Tally& tally = plan.tally;
  const auto& terrain = job.preset.terrain;
  if (chunks.size() == job.chunks.size()) {
    plan.bytesEstimated = plan.countsEstimated =
        !job.hasAllChunks() && terrain && terrain->detail.maxTriangles;
    return;
  }
  const double factor = shareOfCells(job.plan, chunks) / shareOfCells(job.plan, job.chunks);
  plan.bytes = scaled(plan.bytes, factor);
  plan.bytesEstimated = true;
  plan.countsEstimated = !isWholeGrid(job) || (terrain && terrain->detail.floor);
  tally.meshes =
      scaled(tally.meshes, static_cast<double>(chunks.size()) / static_cast<double>(job.chunks.size()));
  const GridCounts grid = countsOf(job.plan, chunks);
  const std::uint64_t gridTriangles = hasFaces(job.preset.style.topology) ? 2 * grid.cells : 0;
  tally.vertices =
      plan.countsEstimated ? scaled(tally.vertices, factor) : meshSizeOf(grid, job.preset.style).vertices;
  tally.triangles = plan.countsEstimated ? scaled(tally.triangles, factor) : gridTriangles;
}

}  // namespace meshkiln
