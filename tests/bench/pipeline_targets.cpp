#include <fmt/format.h>
#include <sys/resource.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "bench/measure.hpp"

namespace meshkiln::bench {
namespace {

constexpr const char* kTexturedLayers = R"(layers=[{"texture": "builtin:sand"},
    {"texture": "builtin:grass", "startHeight": 0.42, "blendStrength": 0.1},
    {"texture": "builtin:rock", "slope": [25, 90]}])";

Action inTurn(std::vector<Action> actions) {
  return [actions = std::move(actions)] {
    for (const Action& action : actions) action();
  };
}

/// Planes, cubes and terrains in turn, each of a few hundred vertices.
Figure batchOverSeparateRuns() {
  constexpr int kPresets = 1000;
  const Words types{"plane", "cube", "terrain"};
  std::filesystem::create_directory("small");
  Words batch{"batch", "-o", "out"};
  std::vector<Action> separate;
  for (int index = 0; index < kPresets; ++index) {
    const std::string& type = types[index % types.size()];
    const std::string keys = type == "terrain" ? fmt::format(R"("samples": 17, "seed": {})", index)
                                               : fmt::format(R"("resolution": {})", 1 + index % 16);
    batch.push_back(fmt::format("small/p{}.json", index));
    std::ofstream(batch.back()) << fmt::format(R"({{"type": "{}", {}}})", type, keys);
    separate.push_back(meshkilnRun({type, batch.back(), "-o", fmt::format("out/p{}.glb", index)}));
  }
  return timeRatio(meshkilnRun(batch), inTurn(separate), 3);
}

Figure rerunOverFirstRun(const Words& world) {
  const auto into = [&](const std::string& folder) { return meshkilnRun(world + Words{"-o", folder}); };
  // The warm-up fills `kept`.
  std::filesystem::remove_all("kept");
  return timeRatio(into("kept/"), into("out/"), 3);
}

Figure texturedRerun() {
  return rerunOverFirstRun({"terrain", "--samples", "953", "--set", kTexturedLayers});
}

Figure adaptiveRerun() {
  return rerunOverFirstRun({"terrain", "--samples", "2049", "--max-error", "0.1"});
}

/// User and system time of all the children that have ended.
double childSeconds() {
  rusage usage{};
  getrusage(RUSAGE_CHILDREN, &usage);
  return static_cast<double>(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
         static_cast<double>(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

double cpuSecondsOf(const Action& action) {
  std::filesystem::remove_all("out");
  const double before = childSeconds();
  action();
  return childSeconds() - before;
}

/// The merge counts as part of the shards' work.
Figure shardsOverSingleRun() {
  constexpr int kRounds = 5;
  const Words world{"terrain", "--samples", "6480", "-o", "out/"};
  std::vector<Action> steps;
  for (const char* share : {"1/4", "2/4", "3/4", "4/4"}) {
    steps.push_back(meshkilnRun(world + Words{"--shard", share}));
  }
  steps.push_back(meshkilnRun({"merge", "out"}));
  std::vector<Figure> rounds;
  for (int round = 0; round < kRounds; ++round) {
    const double shards = cpuSecondsOf(inTurn(steps)), single = cpuSecondsOf(meshkilnRun(world));
    rounds.push_back({shards / single, fmt::format("{:.1f} ms and {:.1f} ms", 1000 * shards, 1000 * single)});
  }
  std::ranges::sort(rounds, {}, &Figure::value);
  return rounds[kRounds / 2];
}

}  // namespace

std::vector<Target> pipelineTargets() {
  return {
      {"pipeline-batch", "1,000 small presets, time over separate runs'", 0.2, batchOverSeparateRuns},
      {"pipeline-textured", "unchanged rerun, 953 x 953, time over the first run's", 0.2, texturedRerun},
      {"pipeline-adaptive", "unchanged rerun, 2049 x 2049, time over the first run's", 0.2, adaptiveRerun},
      {"pipeline-shards", "6480 x 6480 in four shards, CPU time over one run's", 1.15, shardsOverSingleRun}};
}

}  // namespace meshkiln::bench
