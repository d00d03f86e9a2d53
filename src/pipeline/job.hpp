#pragma once

#include "adaptive/tolerance.hpp"
#include "base/workers.hpp"
#include "mesh/chunk_plan.hpp"
#include "pipeline/run.hpp"

namespace meshkiln {

/// All that the stages share. A chunk is a pure function of this and its index.
struct Job {
  const Preset& preset;
  const RunOptions& options;
  ChunkPlan plan;
  Workers& workers;
  std::optional<Tolerance> tolerance{};  // Of level 0, if it is adaptive; see `settleTolerance`.

  bool writesMeshes() const { return preset.destination.kind != Destination::Kind::None; }
  bool hashesFiles() const { return toFolder() || options.report != nullptr; }
  bool toFolder() const { return preset.destination.kind == Destination::Kind::Folder; }
};

}  // namespace meshkiln
