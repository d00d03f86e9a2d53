#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>

#include "base/instruction_set.hpp"
#include "config/preset.hpp"
#include "target/manifest.hpp"
#include "tools/picture.hpp"

namespace meshkiln {

/// How to run a job. Nothing here changes a byte of a mesh or map.
struct RunOptions {
  InstructionSet instructions = InstructionSet::Scalar;
  Warn warn{};
  /// Optional. Called after each step, by one thread at a time.
  std::function<void(std::uint64_t done, std::uint64_t steps)> progress{};
  /// Optional. Takes the report, in the manifest's form, once every file is whole.
  ManifestWriter::Sink report{};
  std::optional<PictureRequest> preview{};
  std::filesystem::path depfile{};  // The caller writes it; the run keeps off it.
  /// Optional. Hears of each texture's file before it is started, and may refuse it. Must be thread-safe.
  std::function<void(const std::filesystem::path&)> vetTexture{};
  /// Optional. From a caller that has swept the output's folder and listed its shards, once for many runs.
  const std::map<std::string, std::vector<Shard>>* shardsInFolder = nullptr;
  bool keepEqual = false;        // A single file with the right bytes stays untouched, as a folder's do.
  std::optional<Shard> shard{};  // Only for a folder.
  bool force = false;            // Rewrites a folder's files even if they are right.
  bool dryRun = false;           // Writes nothing; the summary and report are a forecast.
};

struct Summary {
  Tally tally;
  std::uint64_t bytes = 0;
  std::uint64_t chunksKept = 0;  // Found right, and not built again.
  bool countsEstimated = false;  // In a dry run.
  bool bytesEstimated = false;
};

/// "meshkiln 0.1.0".
std::string generatorName();

/// The file that stands for a run in a build system: the mesh, the manifest, or else the first map.
std::filesystem::path mainOutputOf(const Preset& preset, const RunOptions& options);

/// Refuses a job that is over a limit, then builds it.
Summary run(const Preset& preset, const RunOptions& options, Workers& workers);

}  // namespace meshkiln
