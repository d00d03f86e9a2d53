// A heightmap is read to its end before anything is written.

#include "cli/building.hpp"

using namespace meshkiln;
using namespace meshkiln::test;

namespace {

/// 40 x 40 samples in metres. The last is `last`, so that no early look at the file finds it.
Words elevationEndingIn(float last) {
  std::vector<float> heights(std::size_t{40} * 40);
  for (int i = 0; i < std::ssize(heights); ++i) heights[i] = static_cast<float>(i * i % 701) - 200.5F;
  heights.back() = last;
  save("a.r32", {reinterpret_cast<const char*>(heights.data()), heights.size() * sizeof(float)});
  return {"terrain", "--heightmap", "a.r32", "--set", "heightmap.encoding=meters",
          "--chunk", "11",          "-o",    "out/"};
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "the last sample counts in the range and in a rerun") {
  const Words words = elevationEndingIn(1e6F);
  const Outcome first = runMeshkiln(words + Words{"--json"});
  CHECK(Json::parse(first.out)["high"] == 1e6);
  CHECK(!contains(first.err, "floats"));
  const std::string rerun = runMeshkiln(words).err;
  CHECK(contains(rerun, "16 up to date"));
  CHECK(contains(rerun, "to 1e+06 m"));
}

TEST_CASE_FIXTURE(Scratch, "a fault in the last sample leaves no output") {
  for (const char* format : {"glb", "obj"}) {
    checkRefused(elevationEndingIn(-1e20F) + Words{"--format", format}, "a.r32 holds heights from -1e+20");
    CHECK_FALSE(std::filesystem::exists("out"));
  }
}
