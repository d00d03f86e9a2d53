// A first run into a folder meshes an elevation file as it is decoded, and learns its range at the end.

#include <limits>

#include "cli/building.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

/// 40 x 40 samples in metres. The last is `last`, so that no early look at the file finds it.
Words elevation(float last, bool holed = false) {
  std::vector<float> heights(std::size_t{40} * 40);
  for (int i = 0; i < std::ssize(heights); ++i) {
    const bool isVoid = holed && i % 40 < 13 && i / 40 < 13;
    heights[i] = isVoid ? std::numeric_limits<float>::quiet_NaN() : static_cast<float>(i * i % 701) - 200.5F;
  }
  heights.back() = last;
  save("a.r32", {reinterpret_cast<const char*>(heights.data()), heights.size() * sizeof(float)});
  return {"terrain", "--heightmap", "a.r32", "--set", "heightmap.encoding=meters",
          "--chunk", "11",          "-o",    "out/"};
}

std::string warningsIn(const Outcome& outcome) {
  return outcome.err.substr(0, outcome.err.rfind("out/: "));
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a late survey gives the files, report and warnings of an early one") {
  const std::vector<Words> variants{{"-j", "1"},
                                    {"-j", "3", "--format", "obj", "--flat"},
                                    {"--format", "gltf", "--set", "collider=true", "--set", "exaggeration=3"},
                                    {"--set", "heightmap.holes=-900", "--set", "heightmap.flip=true"},
                                    {"--set", "output.fit=100", "--set", "heightmap.crop=[1, 2, 39, 38]"}};
  for (const bool holed : {false, true}) {
    for (const Words& more : variants) {
      const Words words = elevation(1e6F, holed) + more + Words{"--json"};
      fs::remove_all("out");
      const Outcome late = runMeshkiln(words);
      const auto files = contents("out");
      CHECK(contains(late.err, "rounding to floats moves heights"));
      const Outcome early = runMeshkiln(words + Words{"--force"});
      CHECK(contents("out") == files);
      CHECK(late.out == early.out);
      CHECK(warningsIn(late) == warningsIn(early));
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "a rerun keeps the chunks of a late survey") {
  const Words words = elevation(900);
  runMeshkiln(words);
  const std::string rerun = runMeshkiln(words).err;
  CHECK(contains(rerun, "16 up to date"));
  CHECK(contains(rerun, "to 900 m"));
}

TEST_CASE_FIXTURE(Scratch, "a fault that a late survey finds leaves no output") {
  for (const char* format : {"glb", "obj"}) {
    const Outcome outcome = runMeshkiln(elevation(-1e20F) + Words{"--format", format}, 2);
    CHECK(contains(outcome.err, "a.r32 holds heights from -1e+20"));
    CHECK_FALSE(fs::exists("out"));
  }
}
