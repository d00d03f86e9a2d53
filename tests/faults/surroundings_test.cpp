// Faults that need no injector: limits on the process, permissions, and odd standard streams.

#include <fcntl.h>
#include <linux/capability.h>
#include <sys/prctl.h>
#include <sys/resource.h>

#include "faults/trial.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
namespace fs = std::filesystem;

namespace {

std::function<void()> limitOf(int resource, rlim_t most) {
  return [=] {
    const rlimit limit{most, most};
    setrlimit(resource, &limit);
  };
}

/// Root keeps its id, since another user might not reach the binary, and loses its way past permissions.
void obeyPermissions() {
  if (geteuid() == 0) prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
}

void setWritable(const fs::path& folder, bool writable) {
  const auto change = writable ? fs::perm_options::add : fs::perm_options::remove;
  fs::permissions(folder, fs::perms::owner_write, change);
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    if (entry.is_directory()) fs::permissions(entry, fs::perms::owner_write, change);
  }
}

void closedPipe() {
  std::array<int, 2> ends{};
  if (pipe(ends.data()) == 0 && close(ends[0]) == 0) dup2(ends[1], STDOUT_FILENO);
}

void fullDevice() {
  dup2(open("/dev/full", O_WRONLY), STDOUT_FILENO);
}

void noOutput() {
  close(STDOUT_FILENO);
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "a limit on file size gets status 1 and leaves the old files") {
  for (const char* out : {"a.glb", "a.gltf", "a.obj", "tiles/"}) {
    runMeshkiln({"terrain", "--samples", "3", "-o", out});
    const auto before = contents();
    const Outcome outcome =
        runMeshkiln({"terrain", "--samples", "477", "-o", out}, 1, limitOf(RLIMIT_FSIZE, 100'000));
    CHECK(contains(outcome.err, "cannot write"));
    CHECK(contents() == before);
  }
  CHECK(contains(runMeshkiln({"cube", "-o", "a.glb/b.glb"}, 1).err, "a.glb"));
}

TEST_CASE_FIXTURE(Scratch, "a folder that cannot be written gets status 1 and stays as it was") {
  for (const OutputMode& mode : everyOutputMode()) {
    if (contains(mode.name, "standard output")) continue;
    INFO(mode.name);
    FaultTrial(mode).restoreOldFiles();
    fs::create_directories("out");
    const auto before = contents();
    setWritable("out", false);
    const Outcome outcome = Process(Words{MESHKILN_BINARY} + mode.command, obeyPermissions).wait();
    setWritable("out", true);
    CHECK(outcome.status == 1);
    CHECK_MESSAGE(contains(outcome.err, "choose a folder that you may write to"), outcome.err);
    CHECK(contents() == before);
  }
}

TEST_CASE_FIXTURE(Scratch, "a standard output that is closed, full or unread gets status 1") {
  runMeshkiln({"cube", "-o", "a.glb"});
  std::vector<Words> commands{{"presets"},
                              {"--help"},
                              {"inspect", "a.glb"},
                              {"preview", "a.glb", "--size", "16", "-o", "-"},
                              {"cube", "--dry-run", "-o", "a.glb"},
                              {"cube", "--json", "-o", "a.glb", "--depfile", "a.d"},
                              {"cube", "--json", "-o", "tiles/"},
                              {"batch", "block", "--json", "-o", "props", "--depfile", "a.d"}};
  for (const char* format : {"glb", "gltf", "obj", "stl", "ply"})
    commands.push_back({"terrain", "--samples", "5", "--chunk", "3", "-o", "-", "--format", format});
  for (const Words& words : commands) {
    for (const auto spoil : {closedPipe, fullDevice, noOutput})
      CHECK(contains(runMeshkiln(words, 1, spoil).err, "standard output"));
  }
  for (const auto& [name, bytes] : contents()) CHECK_FALSE(name.ends_with(".tmp"));
}

TEST_CASE_FIXTURE(Scratch, "with standard error closed, no warning ends up in a file") {
  // This warning comes while the depfile is open.
  const Words words{"terrain",     "--samples", "262145,2",  "--spacing", "0.008",
                    "--no-center", "--chunk",   "none",      "--set",     "output.origin=world",
                    "-o",          "out/a.glb", "--depfile", "out/a.d"};
  REQUIRE(contains(runMeshkiln(words).err, "warning"));
  const auto expected = contents();
  runMeshkiln(words, 0, [] { close(STDERR_FILENO); });
  CHECK(contents() == expected);
}

// A sanitizer needs descriptors and address space of its own.
#ifndef MESHKILN_SANITIZED

TEST_CASE_FIXTURE(Scratch, "too few descriptors get status 1 and leave whole files") {
  for (const OutputMode& mode : everyOutputMode()) {
    const FaultTrial trial(mode);
    for (rlim_t most = 4;; ++most) {
      REQUIRE(most < 32);
      trial.restoreOldFiles();
      const auto fewDescriptors = [&] {
        close_range(STDERR_FILENO + 1, ~0U, 0);
        limitOf(RLIMIT_NOFILE, most)();
      };
      const Outcome outcome = Process(Words{MESHKILN_BINARY} + mode.command, fewDescriptors).wait();
      INFO(mode.name, " with ", most, ": ", outcome.err);
      if (outcome.status == 0) {
        trial.checkDone(outcome);
        break;
      }
      CHECK(outcome.status == 1);
      trial.checkTidy();
    }
  }
}

TEST_CASE_FIXTURE(Scratch,
                  "an elevation file that may have voids, and has none, is refused before it is meshed") {
  save("a.r32", std::string(std::size_t{4} * 1000 * 1000, '\0'));
  const Outcome outcome =
      runMeshkiln({"terrain", "--heightmap", "a.r32", "--set", "heightmap.encoding=meters", "--flat",
                   "--chunk", "239", "-j", "4", "-o", "out/"},
                  2, limitOf(RLIMIT_DATA, 60 << 20));
  CHECK(contains(outcome.err, "needs at least"));
  CHECK_FALSE(fs::exists("out"));
}

TEST_CASE_FIXTURE(Scratch, "threads that cannot start end the run with status 1 and no temporary") {
  const Outcome outcome =
      runMeshkiln({"terrain", "--samples", "3000", "--chunk", "20", "-j", "500", "-o", "a.glb"}, 1,
                  limitOf(RLIMIT_AS, 150 << 20));
  CHECK(contains(outcome.err, "-j"));
  CHECK(contents().empty());
}

#endif
