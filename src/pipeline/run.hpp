#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "base/instruction_set.hpp"
#include "manifest/manifest.hpp"
#include "pipeline/picture.hpp"
#include "preset/preset.hpp"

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
};

struct Summary {
  Tally tally;
  std::uint64_t bytes = 0;
};

/// "meshkiln 0.1.0".
std::string generatorName();

/// Refuses a job that is over a limit, then builds it.
Summary run(const Preset& preset, const RunOptions& options, Workers& workers);

}  // namespace meshkiln
