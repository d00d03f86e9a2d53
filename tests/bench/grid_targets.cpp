#include <fmt/core.h>

#include <fstream>

#include "bench/measure.hpp"

namespace meshkiln::bench {
namespace {

Words terrain(int samples, const std::string& out) {
  return {"terrain", "--samples", std::to_string(samples), "-o", out};
}

/// The sizes are those of a plain exporter's files, so a smaller file counts in our favour.
Target overWriting(const std::string& name, const std::string& out, int megabytes, double most) {
  const auto onlyWrite = [megabytes] {
    const std::string block(1'000'000, 'x');
    std::ofstream file("out/floor", std::ios::binary);
    for (int i = 0; i < megabytes; ++i) file << block;
    if (!file.flush()) throw std::runtime_error("cannot write the floor");
  };
  return {name, fmt::format("2049 x 2049, time over only writing {} MB", megabytes), most,
          [=] { return timeRatio(meshkilnRun(terrain(2049, out)), onlyWrite); }};
}

Figure startUp() {
  return timeRatio(
      meshkilnRun({"cube", "-o", "out/a.glb"}), [] { run({"/bin/true"}); }, 101);
}

}  // namespace

std::vector<Target> gridTargets() {
  std::vector<Target> targets{overWriting("glb", "out/a.glb", 235, 3),
                              overWriting("folder", "out/", 235, 3),
                              overWriting("obj", "out/a.obj", 966, 4),
                              {"start-up", "meshkiln cube, time over an empty process", 8, startUp}};
  for (const auto& [kind, path] : {std::pair{"glb", "out/a.glb"}, {"folder", "out/"}, {"obj", "out/a.obj"}}) {
    const auto peak = [out = path](int samples) { return peakMebibytes(terrain(samples, out)); };
    targets.push_back({fmt::format("memory-{}", kind), "2049 x 2049, peak MiB", 64, [=] {
                         return Figure{peak(2049), ""};
                       }});
    targets.push_back({fmt::format("growth-{}", kind), "6480 x 6480, MiB more", 16, [=] {
                         return Figure{peak(6480) - peak(2049), ""};
                       }});
  }
  return targets;
}

}  // namespace meshkiln::bench
