#include "base/text.hpp"
#include "build/merge.hpp"
#include "cli/console.hpp"
#include "cli/running.hpp"
#include "tools/verify.hpp"

namespace meshkiln {

int mergeCommand(const std::string& folder, bool quiet) {
  const Summary summary = mergeShards(folder, warningPrinter(quiet));
  if (!quiet)
    printNote(
        fmt::format("{}: {}", folder, summary.tally.meshes == 0 ? "merged already" : describe(summary)));
  return kStatusDone;
}

int verifyCommand(const std::string& folder, const std::string& threads, bool quiet) {
  Workers workers(threadsOf(threads));
  const Verification result = verifyFolder(folder, workers);
  for (const std::string& fault : result.faults) printError(fault);
  if (!quiet) {
    printNote(fmt::format("{}: {}, {}, {}: {}", folder, counted(result.manifests, "manifest"),
                          counted(result.files, "file"), counted(result.seams, "seam"),
                          result.faults.empty() ? "no faults" : counted(result.faults.size(), "fault")));
  }
  return result.faults.empty() ? kStatusDone : kStatusFailed;
}

}  // namespace meshkiln
