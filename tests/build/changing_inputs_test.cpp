// A manifest's hashes must be those of the content that was meshed, or a rerun keeps stale chunks.

#include <utility>

#include "build/run.hpp"
#include "image/png_writer.hpp"
#include "support/scratch.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

/// Four chunks from an elevation file, with a texture.
struct Building : Scratch {
  Workers workers{1};
  RunOptions options{.warn = [](const std::string&) {}};

  Building() {
    save("a.json", R"({"heightmap": {"path": "a.r8", "encoding": "meters"}, "chunk": 2,
                       "material": {"texture": "a.png"}})");
    save("a.r8", "123456789");
    save("a.png", encodePng(Image({2, 2, 3})));
  }

  /// `onceOpen` comes between the scene and the run.
  Summary build(const std::function<void()>& onceOpen = [] {}) {
    const Config config =
        loadConfig({ShapeType::Terrain, "a.json", {}, {Destination::Kind::Folder, "out/"}}, options.warn);
    const Scene scene = openScene(config, InstructionSet::Scalar, workers, options.warn);
    onceOpen();
    WriteGuard guard;
    return run({config, scene, options, guard, workers});
  }

  void duringNextRun(std::function<void()> change) {
    options.progress = [change = std::move(change)](std::uint64_t done, std::uint64_t) mutable {
      if (done > 0 && change) std::exchange(change, {})();
    };
  }
};

/// The same size and range, so that only a hash tells them apart.
void replaceHeights() {
  fs::rename(save("new.r8", "987654321"), "a.r8");
}

void replaceTexture() {
  save("a.png", encodePng(Image({4, 4, 3})));
}

}  // namespace

TEST_CASE_FIXTURE(Building, "a rerun keeps no chunk if an input changed during the run before") {
  for (const auto change : {replaceHeights, replaceTexture}) {
    fs::remove_all("out");
    save("a.r8", "123456789");
    save("a.png", encodePng(Image({2, 2, 3})));
    duringNextRun(change);
    build();
    CHECK(build().chunksKept == 0);
    CHECK(build().chunksKept == 4);
  }
}

TEST_CASE_FIXTURE(Building, "inputs that are open or read may be deleted during a run") {
  build();
  const auto undisturbed = contents("out");
  fs::remove_all("out");
  duringNextRun([] { CHECK((fs::remove("a.r8") && fs::remove("a.png"))); });
  build();
  CHECK_FALSE(fs::exists("a.r8"));
  CHECK(contents("out") == undisturbed);
}

TEST_CASE_FIXTURE(Building, "an input that changes before it is hashed ends the run") {
  for (const char* input : {"a.r8", "a.png"}) {
    const auto touch = [&] {
      fs::last_write_time(input, fs::last_write_time(input) + std::chrono::seconds(2));
    };
    const std::string message = messageOf<RunError>([&] { build(touch); });
    CHECK(contains(message, fmt::format("{}: changed while it was read", input)));
    CHECK_FALSE(fs::exists("out"));
  }
}
