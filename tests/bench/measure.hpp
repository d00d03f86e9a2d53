#pragma once

#include <functional>
#include <string>
#include <vector>

namespace meshkiln::bench {

using Words = std::vector<std::string>;
using Action = std::function<void()>;

struct Figure {
  double value = 0;
  std::string detail;
};

/// A row of the benchmark. `measure` runs in a scratch folder, and throws NotMeasured without its peer.
struct Target {
  std::string name;
  std::string meaning;
  double most = 0;
  std::function<Figure()> measure;
};

struct NotMeasured {
  std::string reason;
};

std::vector<Target> gridTargets();
std::vector<Target> noiseTargets();
std::vector<Target> paintTargets();
std::vector<Target> heightmapTargets();
std::vector<Target> adaptiveTargets();
std::vector<Target> pipelineTargets();

/// Throws NotMeasured unless `program` is on the PATH.
void needProgram(const std::string& program);

/// Throws unless the program succeeds.
void run(Words words);

/// A quiet run of the real binary.
Action meshkilnRun(Words words);

/// The median of our time over theirs. They run in turn, after one warm-up, each into an empty `out`.
Figure timeRatio(const Action& ours, const Action& theirs, int rounds = 7);

/// The same, over whichever of `theirs` takes longest in each round.
Figure timeRatio(const Action& ours, const std::vector<Action>& theirs, int rounds);

double peakMebibytes(Words words);

}  // namespace meshkiln::bench
