#include "cli/running.hpp"

#include "base/text.hpp"
#include "cli/console.hpp"

namespace meshkiln {

std::vector<Override> overridesOf(const BuildArguments& arguments) {
  std::vector<Override> overrides = arguments.flags;
  for (const std::string& assignment : arguments.assignments) overrides.push_back(overrideOf(assignment));
  return overrides;
}

RunOptions runOptionsOf(const BuildArguments& arguments, const Warn& warn) {
  return {.warn = warn,
          .report = arguments.json ? printData : nullptr,
          .force = arguments.force,
          .dryRun = arguments.dryRun};
}

std::string describe(const Summary& summary) {
  const Tally& tally = summary.tally;
  std::string size = byteSize(static_cast<double>(summary.bytes));
  if (summary.bytesEstimated) size = fmt::format("about {} (estimated)", size);
  if (tally.meshes == 0) return size;
  const std::string_view about = summary.countsEstimated ? "about " : "";
  std::string text = fmt::format("{}{}", about, counted(tally.meshes, "chunk"));
  if (summary.chunksKept > 0) text += fmt::format(" ({} up to date)", withCommas(summary.chunksKept));
  text += fmt::format(", {0}{1}, {0}{2}, ", about, counted(tally.vertices, "vertex", "vertices"),
                      counted(tally.triangles, "triangle"));
  if (tally.error > 0) text += fmt::format("error {}{:.4g}, ", about, tally.error);
  return text + size;
}

}  // namespace meshkiln
