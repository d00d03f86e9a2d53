#include "pipeline/run.hpp"

#include "pipeline/outputs.hpp"
#include "pipeline/preflight.hpp"

namespace meshkiln {

std::string generatorName() {
  return "meshkiln " MESHKILN_VERSION;
}

Summary run(const Preset& preset, const RunOptions& options) {
  Workers workers(options.threads);
  const Job job{preset, options, ChunkPlan(preset.sheets, preset.chunkSide), workers};
  preflight(job);
  return job.toFolder() ? writeFolder(job) : writeOneFile(job);
}

}  // namespace meshkiln
