#pragma once

#include "base/workers.hpp"
#include "build/run.hpp"
#include "build/taken_paths.hpp"
#include "mesh/chunk_plan.hpp"
#include "simplify/tolerance.hpp"

namespace meshkiln {

/// All that the stages share. A chunk is a pure function of this and its index.
struct Job {
  const Preset& preset;
  const RunOptions& options;
  ChunkPlan plan;
  Workers& workers;
  TakenPaths taken;
  std::vector<std::uint32_t> chunks{};   // Those of this run, rising: all, a shard's, or a dry run's sample.
  std::optional<Tolerance> tolerance{};  // Of level 0, if it is adaptive; see `settleTolerance`.

  bool writesMeshes() const { return preset.destination.kind != Destination::Kind::None; }

  bool toFolder() const { return preset.destination.kind == Destination::Kind::Folder; }
  bool hasAllChunks() const { return chunks.size() == plan.count(); }

  /// For a map or a preview.
  FileSet::Options fileOptions() const {
    const bool reruns = toFolder() || options.keepEqual;
    return {.hashed = reruns || options.report != nullptr,
            .keepEqual = reruns && !options.force && !options.dryRun,
            .discard = options.dryRun};
  }

  /// For a mesh, its companions and a manifest.
  FileSet::Options meshFileOptions(FileSet* keeper = nullptr) const {
    FileSet::Options chosen = fileOptions();
    chosen.keeper = keeper;
    chosen.vet = [this](const std::filesystem::path& path, std::string_view role) {
      taken.checkFree(path);
      if (role == "texture" && options.vetTexture) options.vetTexture(path);
    };
    return chosen;
  }
};

}  // namespace meshkiln
