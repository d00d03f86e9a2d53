#include "build/run.hpp"

#include "build/detail.hpp"
#include "build/dry_run.hpp"
#include "build/maps.hpp"
#include "build/preflight.hpp"
#include "build/write_meshes.hpp"

namespace meshkiln {
namespace {

/// Before the disk is measured, since what a killed run left may be what fills it.
void clearUpAfterKilledRuns(const Job& job) {
  if (job.options.dryRun || job.options.shardsInFolder != nullptr) return;
  const auto sweep = [samples = job.plan.total().samples](const std::filesystem::path& file) {
    if (!file.empty() && !isStream(file)) removeAbandonedTemporariesBeside(file, samples);
  };
  if (job.writesMeshes()) sweep(mainOutputOf(job.preset, job.options));
  for (const MapRequest& map : job.preset.maps) sweep(map.path);
  if (job.options.preview) sweep(job.options.preview->path);
  sweep(job.options.depfile);
}

Job jobOf(const Preset& preset, const RunOptions& options, Workers& workers) {
  Job job{preset, options, ChunkPlan(preset.sheets, preset.chunkSide), workers, TakenPaths(preset, options)};
  job.chunks = chunksOfRun(job);
  return job;
}

/// Until the voids are known, `preflight` must reckon with an empty mesh, and so can refuse nothing.
bool fitsWithoutVoids(Preset preset, const RunOptions& options, Workers& workers) {
  preset.terrain->holeHeight = 0;
  try {
    preflight(jobOf(preset, options, workers));
  } catch (const InputError&) {
    return false;
  } catch (const RunError&) {
    return false;
  }
  return true;
}

/// Chunks are then held back until the file has been read. That must cost little memory, and little work if
/// the run is killed; and only the true preset can tell which of an earlier run's files to keep.
bool mayMeshBeforeSurvey(const Preset& preset, const RunOptions& options) {
  constexpr std::uint64_t kMaxHeld = 4096;
  if (options.dryRun || options.shard || simplifies(preset) || preset.chunkSide > kSmoothChunkSide ||
      ChunkPlan(preset.sheets, preset.chunkSide).count() > kMaxHeld) {
    return false;
  }
  std::error_code missing;
  return std::ranges::none_of(
      std::filesystem::directory_iterator(preset.destination.path, missing),
      [&](const auto& entry) { return entry.path().filename().native().starts_with(preset.name); });
}

void writePreview(const Job& job, Ledger& ledger) {
  const std::filesystem::path& path = job.preset.destination.path;
  Subject subject{{}, job.preset.style.zUp};
  for (const ManifestEntry& entry : ledger.meshes())
    subject.add(job.toFolder() ? path : path.parent_path(), entry);
  ledger.addImage(job.options.preview->path, drawPicture(subject, *job.options.preview, job.workers,
                                                         job.options.warn, job.fileOptions()));
}

}  // namespace

std::string generatorName() {
  return "meshkiln " MESHKILN_VERSION;
}

std::filesystem::path mainOutputOf(const Preset& preset, const RunOptions& options) {
  const auto& [kind, path] = preset.destination;
  if (kind == Destination::Kind::None) return preset.maps.front().path;
  return kind == Destination::Kind::Folder ? path / manifestName(preset.name, options.shard) : path;
}

Summary run(const Preset& preset, const RunOptions& options, Workers& workers) {
  if (preset.surveyed &&
      !(mayMeshBeforeSurvey(preset, options) && fitsWithoutVoids(preset, options, workers)))
    return run(preset.surveyed(workers), options, workers);
  Job job = jobOf(preset, options, workers);
  clearUpAfterKilledRuns(job);
  preflight(job);
  Ledger ledger(job);
  if (options.dryRun) {
    forecastMeshes(job, ledger);
    return ledger.finish();
  }
  writeMeshes(job, ledger);
  writeMaps(job, ledger);
  if (options.preview) writePreview(job, ledger);
  return ledger.finish();
}

}  // namespace meshkiln
