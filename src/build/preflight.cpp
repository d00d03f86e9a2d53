#include "build/preflight.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "base/machine.hpp"
#include "base/text.hpp"
#include "build/detail.hpp"
#include "build/forecast.hpp"
#include "build/maps.hpp"
#include "config/limits.hpp"

namespace meshkiln {
namespace {

namespace fs = std::filesystem;

std::string sizeOf(std::uint64_t bytes) {
  return byteSize(static_cast<double>(bytes));
}

void checkLimits(const Job& job) {
  const Preset& preset = job.preset;
  const MeshSize largest = meshSizeOf(countsOf(job.plan.largest()), preset.style);
  if (largest.vertices >= std::numeric_limits<std::uint32_t>::max()) {
    throw InputError("{}: a chunk of {} vertices is past 32-bit indices and any memory; use smaller chunks",
                     preset.chunkPlace, withCommas(largest.vertices));
  }
  constexpr std::uint64_t kMaxSimplified = std::uint64_t{1} << 29;
  if (simplifies(preset) && countsOf(job.plan.largest()).samples > kMaxSimplified) {
    throw InputError("{}: a chunk of over {} samples cannot be simplified; use smaller chunks",
                     preset.chunkPlace, withCommas(kMaxSimplified));
  }
  const std::uint64_t most = preset.format->mostBytes;
  const std::uint64_t bytes = job.toFolder() ? leastChunkFileBytes(job) : leastOutputBytes(job);
  if (most != 0 && bytes > most) {
    throw InputError("{}: needs a file of at least {}, and one in {} format must stay under {} GiB; {}",
                     job.toFolder() ? preset.chunkPlace : preset.sizePlace, sizeOf(bytes),
                     preset.format->extension, (most + 1) >> 30,
                     job.toFolder() ? "use smaller chunks" : "write a folder (-o DIR/) or a .gltf");
  }
}

void checkVertexCount(const Job& job) {
  const std::uint64_t most = job.preset.format->mostVertices;
  if (most == 0 || !isWholeGrid(job)) return;
  const GridCounts counts = job.toFolder() ? countsOf(job.plan.largest()) : job.plan.total();
  if (const std::uint64_t vertices = meshSizeOf(counts, job.preset.style).vertices; vertices > most) {
    throw InputError("{}: needs a file of {} vertices, and one in {} format holds at most {}; {}",
                     job.toFolder() ? job.preset.chunkPlace : job.preset.sizePlace, withCommas(vertices),
                     job.preset.format->extension, withCommas(most),
                     job.toFolder() ? "use smaller chunks" : "write a folder (-o DIR/)");
  }
}

/// The exact least takes a pass over the terrain, which is worth it only while that is quick.
void checkBudget(const Job& job) {
  constexpr std::uint64_t kMaxSurveyed = 4'000'000;
  const auto& terrain = job.preset.terrain;
  if (!terrain || !terrain->detail.maxTriangles || terrain->hasHoles()) return;
  const std::uint64_t least = 2 * job.plan.count();
  if (*terrain->detail.maxTriangles >= least || job.plan.total().samples <= kMaxSurveyed) return;
  throw InputError("{}: {} cannot be met; the least is {}{}, or fewer with larger chunks",
                   terrain->detail.budgetPlace, *terrain->detail.maxTriangles, least,
                   terrain->detail.floor ? " plus the base's" : "");
}

void checkMemory(const Job& job) {
  const std::uint64_t forChunks = leastChunkMemory(job);
  const std::uint64_t forIndex = job.toFolder() ? 0 : job.plan.count() * job.preset.format->memoryPerMesh;
  const std::uint64_t forTextures = leastBakeMemory(job);
  const std::uint64_t needed = forChunks + forIndex + forTextures;
  if (const std::uint64_t ceiling = memoryCeiling(); needed > ceiling) {
    if (forTextures > forChunks + forIndex) {
      throw InputError("textureSize: needs at least {} of memory, and there is {}; use a smaller one",
                       sizeOf(needed), sizeOf(ceiling));
    }
    throw InputError("{}: needs at least {} of memory, and there is {}; {}", job.preset.chunkPlace,
                     sizeOf(needed), sizeOf(ceiling),
                     forIndex > forChunks ? "use larger chunks, or write a folder"
                                          : "use smaller chunks or fewer threads");
  }
}

/// A folder's old files give their space back one by one as they are replaced.
std::uint64_t replaceableBytes(const Job& job) {
  std::uint64_t bytes = 0;
  std::error_code failed;
  for (const auto& entry : fs::directory_iterator(job.preset.destination.path, failed)) {
    const std::uint64_t size = entry.file_size(failed);
    if (!failed && entry.path().filename().native().starts_with(job.preset.name)) bytes += size;
  }
  return bytes;
}

void checkDisk(const Job& job, const fs::path& path, std::uint64_t needed) {
  if (isStream(path)) return;
  const std::optional<std::uint64_t> free = freeDiskSpace(path);
  if (!free || needed <= *free || (job.toFolder() && needed <= *free + replaceableBytes(job))) return;
  const std::string lack =
      fmt::format("{}: needs at least {} and the disk has {} free; free some space, or write to another disk",
                  path.string(), sizeOf(needed), sizeOf(*free));
  // A plan is often made on another machine than the run.
  if (!job.options.dryRun) throw RunError("{}", lack);
  job.options.warn(lack);
}

/// The worst rounding along an axis, as a share of its spacing.
double worstRounding(const Axis& axis, const Preset& preset) {
  const Axis stored =
      preset.style.chunkOrigin ? Axis{std::min(axis.cells, preset.chunkSide - 1), axis.spacing, false} : axis;
  double worst = 0;
  for (int index = 0; index <= stored.cells; ++index) {
    const double exact = stored.position(index) * preset.style.scale;
    worst = std::max(worst, std::abs(static_cast<float>(exact) - exact));
  }
  return worst / (axis.spacing * preset.style.scale);
}

void warnOfHolesInHeightMap(const Job& job) {
  const Terrain& terrain = *job.preset.terrain;
  for (const MapRequest& map : job.preset.maps) {
    if (map.kind != MapRequest::Kind::Height || !terrain.heightmap || !terrain.heightmap->mayHaveVoids())
      continue;
    const Shaping& shaping = terrain.shaping;
    const double height = terrain.holeHeight.value_or(0) / shaping.exaggeration;
    if (terrain.holeHeight && (height - shaping.low) * (height - shaping.high) > 0) {
      job.options.warn(
          fmt::format("{}: heightmap.holes, {:g}, is outside its range, and is stored as the nearest end",
                      map.path.string(), *terrain.holeHeight));
    } else if (!terrain.holeHeight && !holdsFloats(map)) {
      job.options.warn(
          fmt::format("{}: stores voids as the lowest height; set heightmap.holes to fill, or write .r32",
                      map.path.string()));
    }
  }
}

}  // namespace

std::vector<std::uint32_t> chunksOfRun(const Job& job) {
  if (job.plan.count() > kMaxChunks && job.writesMeshes()) {
    throw InputError("{}: makes {} chunks, over the limit of {}; use larger chunks", job.preset.chunkPlace,
                     withCommas(job.plan.count()), withCommas(kMaxChunks));
  }
  std::vector<std::uint32_t> chunks;
  for (std::uint32_t index = 0; job.writesMeshes() && index < job.plan.count(); ++index) {
    if (job.options.shard.value_or(Shard()).owns(index)) chunks.push_back(index);
  }
  return chunks;
}

void warnOfRounding(const Preset& preset, const Warn& warn) {
  constexpr double kTolerated = 0.01;
  double worst = 0;
  for (const Sheet& sheet : preset.sheets) {
    worst =
        std::max({worst, worstRounding(sheet.across.axis, preset), worstRounding(sheet.down.axis, preset)});
  }
  if (worst > kTolerated) {
    warn(fmt::format(
        "{}: rounding to floats moves positions by {:.1f}% of the spacing; set output.origin to chunk",
        preset.sizePlace, 100 * worst));
  }
  if (!preset.terrain) return;
  const Lattice& lattice = preset.terrain->lattice;
  const Shaping& shaping = preset.terrain->shaping;
  const double highest = std::max(std::abs(shaping.low), std::abs(shaping.high)) * shaping.exaggeration;
  const double halfStep =
      highest > 0 ? std::ldexp(1.0, std::ilogb(highest) - std::numeric_limits<float>::digits) : 0;
  const glm::dvec2 offset = glm::abs(preset.terrain->noise.offset);
  if (std::max(offset.x / lattice.x.spacing, offset.y / lattice.z.spacing) * 0x1p-53 > kTolerated) {
    warn("noise.offset: rounding moves samples this far out by over 1% of the spacing; bring it nearer to 0");
  }
  if (halfStep > kTolerated * std::min(lattice.x.spacing, lattice.z.spacing)) {
    warn(
        fmt::format("height: rounding to floats moves heights near {:g} by over 1% of the spacing; bring "
                    "them nearer to 0",
                    highest));
  }
}

void preflight(const Job& job) {
  if (job.preset.terrain) warnOfHolesInHeightMap(job);
  for (const MapRequest& map : job.preset.maps)
    checkDisk(job, map.path, leastBytesOf(map, *job.preset.terrain));
  if (!job.writesMeshes()) return;
  checkLimits(job);
  checkVertexCount(job);
  checkBudget(job);
  checkMemory(job);
  checkDisk(job, job.preset.destination.path, leastOutputBytes(job));
  if (!job.preset.surveyed) warnOfRounding(job.preset, job.options.warn);
}

}  // namespace meshkiln
