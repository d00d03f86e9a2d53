#include "pipeline/run.hpp"

#include "pipeline/detail.hpp"
#include "pipeline/maps.hpp"
#include "pipeline/mesh_files.hpp"
#include "pipeline/preflight.hpp"

namespace meshkiln {
namespace {

void writePreview(const Job& job, Ledger& ledger) {
  const std::filesystem::path& path = job.preset.destination.path;
  Subject subject{{}, job.preset.style.zUp};
  for (const ManifestEntry& entry : ledger.meshes())
    subject.add(job.toFolder() ? path : path.parent_path(), entry);
  ledger.addImage(job.options.preview->path,
                  drawPicture(subject, *job.options.preview, job.workers, job.options.warn));
}

}  // namespace

std::string generatorName() {
  return "meshkiln " MESHKILN_VERSION;
}

Summary run(const Preset& preset, const RunOptions& options, Workers& workers) {
  Job job{preset, options, ChunkPlan(preset.sheets, preset.chunkSide), workers};
  preflight(job);
  settleTolerance(job);
  Ledger ledger(job);
  if (job.toFolder()) {
    writeFolder(job, ledger);
  } else if (job.writesMeshes()) {
    writeOneFile(job, ledger);
  }
  writeMaps(job, ledger);
  if (options.preview) writePreview(job, ledger);
  return ledger.finish();
}

}  // namespace meshkiln
