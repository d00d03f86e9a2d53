#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "bench/measure.hpp"

namespace meshkiln::bench {
namespace {

Words terrain(int side, const std::string& out) {
  return {"terrain", "--samples", std::to_string(side), "-o", out};
}

Action onlyWriting(std::uint64_t megabytes) {
  return [megabytes] {
    const std::string block(1'000'000, 'x');
    std::ofstream file("out/floor", std::ios::binary);
    for (std::uint64_t i = 0; i < megabytes; ++i) file << block;
    if (!file.flush()) throw std::runtime_error("cannot write the floor");
  };
}

/// `megabytes` are those of a plain exporter's file, so a smaller file counts in our favour.
Target overWriting(const Size& size, const std::string& name, const std::string& out, int megabytes,
                   double most) {
  megabytes *= size.times;
  return {name, size.meaning(fmt::format("time over only writing {} MB", megabytes)), most, [=] {
            return timeRatio(meshkilnRun(terrain(size.side, out)), onlyWriting(megabytes), size.rounds);
          }};
}

Target overOwnBytes(const Size& size, const std::string& name, const Words& more) {
  const bool fitsGlb = size.times == 1;
  const Action ours = meshkilnRun(terrain(size.side, fitsGlb ? "out/a.glb" : "out/a.gltf") + more);
  return {name, size.meaning("time over only writing as many bytes"), 2, [=] {
            ours();
            const auto bytes = std::filesystem::file_size(fitsGlb ? "out/a.glb" : "out/a.bin");
            return timeRatio(ours, onlyWriting(bytes / 1'000'000), size.rounds);
          }};
}

}  // namespace

std::vector<Target> gridTargets(const Size& size) {
  return {overWriting(size, "glb", "out/a.glb", 235, 1.5), overWriting(size, "folder", "out/", 235, 1.5),
          overWriting(size, "obj", "out/a.obj", 966, 2.5), overOwnBytes(size, "flat", {"--flat"}),
          overOwnBytes(size, "colours", {"--set", kFiveTints})};
}

std::vector<Target> footprintTargets() {
  const auto startUp = [] {
    return timeRatio(
        meshkilnRun({"cube", "-o", "out/a.glb"}), [] { run({"/bin/true"}); }, 101);
  };
  std::vector<Target> targets{{"start-up", "meshkiln cube, time over an empty process", 8, startUp}};
  for (const auto& [kind, path] : {std::pair{"glb", "out/a.glb"}, {"folder", "out/"}, {"obj", "out/a.obj"}}) {
    const auto peak = [out = path](const Size& size) { return peakMebibytes(terrain(size.side, out)); };
    targets.push_back({fmt::format("memory-{}", kind), kUsual.meaning("peak MiB"), 64, [=] {
                         return Figure{peak(kUsual), ""};
                       }});
    targets.push_back({fmt::format("growth-{}", kind), kTenfold.meaning("MiB more"), 16, [=] {
                         return Figure{peak(kTenfold) - peak(kUsual), ""};
                       }});
  }
  return targets;
}

}  // namespace meshkiln::bench
