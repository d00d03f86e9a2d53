// Other programs' exporters on the same grid. They are handed the heights, which we also have to compute.

#include <fmt/format.h>

#include <filesystem>

#include "bench/measure.hpp"

namespace meshkiln::bench {
namespace {

/// A peer that needs more gives up, and leaves the machine usable.
constexpr const char* kMaxMemory = "--data=17179869184";

Words threeJs() {
  needPackage("three");
  return nodeScript("three.cjs");
}

Words blender() {
  needProgram("blender");
  const std::string script = BENCH_FOLDER "/blender.py";
  return {"blender", "--background", "--python-exit-code", "1", "--python", script, "--"};
}

Figure overExporter(Words peer, int side, const std::string& out) {
  const Words terrain{"terrain", "--samples", std::to_string(side)};
  meshkilnRun(terrain + Words{"--map", "height=grid.r32"})();
  peer = Words{"prlimit", kMaxMemory} + peer + Words{"grid.r32", std::to_string(side), out};
  return overSlowPeer(terrain + Words{"-o", out}, peer);
}

}  // namespace

std::vector<Target> exporterTargets(const Size& size) {
  std::vector<Target> targets;
  for (const auto& [name, command] : {std::pair{"three", &threeJs}, {"blender", &blender}}) {
    for (const std::string format : {"glb", "obj"}) {
      targets.push_back({fmt::format("{}-{}", name, format), size.meaning("time over that exporter's"), 1,
                         [=, peer = command] { return overExporter(peer(), size.side, "out/a." + format); }});
    }
  }
  return targets;
}

}  // namespace meshkiln::bench
