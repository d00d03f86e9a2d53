#include <fcntl.h>
#include <sys/resource.h>

#include <csignal>
#include <thread>

#include "cli/building.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

std::size_t filesIn(const fs::path& folder) {
  std::error_code absent;
  return std::distance(fs::directory_iterator(folder, absent), fs::directory_iterator());
}

/// Starts a run that would last for many seconds, and ends it once `folder` holds `files`.
Outcome interrupted(const std::string& out, const fs::path& folder, std::size_t files, int signal) {
  const Process run({MESHKILN_BINARY, "terrain", "--samples", "6000", "--simd", "scalar", "--set",
                     R"(noise={"warp": 9, "octaves": 24})", "-j", "2", "-o", out});
  for (int tries = 0; tries < 60'000 && filesIn(folder) < files; ++tries) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  run.signal(signal);
  return run.wait();
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a failed write gets status 1 and leaves the old files") {
  const auto smallDisk = [] {
    const rlimit limit{100'000, 100'000};
    setrlimit(RLIMIT_FSIZE, &limit);
  };
  for (const char* out : {"a.glb", "a.gltf", "a.obj", "tiles/"}) {
    runMeshkiln({"terrain", "--samples", "3", "-o", out});
    const auto before = contents();
    CHECK(
        contains(runMeshkiln({"terrain", "--samples", "477", "-o", out}, 1, smallDisk).err, "cannot write"));
    CHECK(contents() == before);
  }
  CHECK(contains(runMeshkiln({"cube", "-o", "a.glb/b.glb"}, 1).err, "a.glb"));
}

TEST_CASE_FIXTURE(Scratch, "a closed or full standard output gets status 1") {
  const auto closedPipe = [] {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) == 0 && close(ends[0]) == 0) dup2(ends[1], STDOUT_FILENO);
  };
  const auto fullDisk = [] { dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO); };
  for (const Words& words : {Words{"cube", "-o", "-", "--format", "obj"}, {"presets"}, {"--help"}}) {
    CHECK(contains(runMeshkiln(words, 1, closedPipe).err, "standard output"));
    CHECK(contains(runMeshkiln(words, 1, fullDisk).err, "standard output"));
  }
}

TEST_CASE_FIXTURE(Scratch, "a job that cannot fit under a memory limit is refused") {
  const auto smallMemory = [] {
    const rlimit limit{1 << 30, 1 << 30};
    setrlimit(RLIMIT_AS, &limit);
  };
  const Outcome outcome =
      runMeshkiln({"terrain", "--samples", "6000", "--chunk", "none", "-o", "a.gltf"}, 2, smallMemory);
  CHECK(contains(outcome.err, "memory"));
}

TEST_CASE_FIXTURE(Scratch, "threads that cannot start end the run with status 1 and no temporary") {
  const auto smallMemory = [] {
    const rlimit limit{150 << 20, 150 << 20};
    setrlimit(RLIMIT_AS, &limit);
  };
  const Outcome outcome = runMeshkiln(
      {"terrain", "--samples", "3000", "--chunk", "20", "-j", "500", "-o", "a.glb"}, 1, smallMemory);
  CHECK(contains(outcome.err, "-j"));
  CHECK(contents().empty());
}

TEST_CASE_FIXTURE(Scratch, "a signal leaves the old files and no temporary") {
  runMeshkiln({"cube", "-o", "a.gltf"});
  const auto before = contents();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    CHECK(interrupted("a.gltf", ".", before.size() + 2, signal).status == 128 + signal);
    CHECK(contents() == before);
  }
}

TEST_CASE_FIXTURE(Scratch, "an interrupted folder holds whole chunks and no manifest") {
  CHECK(interrupted("t/", "t", 5, SIGTERM).status == 128 + SIGTERM);
  CHECK(filesIn("t") > 0);
  for (const auto& [name, bytes] : contents("t")) {
    REQUIRE(name.ends_with(".glb"));
    CHECK(meshesIn("t/" + name).size() == 1);
  }
}

TEST_CASE_FIXTURE(Scratch, "the next run into a folder removes what a killed run left") {
  interrupted("t/", "t", 1, SIGKILL);
  REQUIRE(contents("t").begin()->first.ends_with(".tmp"));
  runMeshkiln({"cube", "-o", "t/"});
  for (const auto& [name, bytes] : contents("t")) CHECK_FALSE(name.ends_with(".tmp"));
}
