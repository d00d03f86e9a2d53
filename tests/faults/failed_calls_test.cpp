#include <algorithm>

#include "faults/trial.hpp"

using namespace meshkiln;
using namespace meshkiln::test;
using namespace meshkiln::test::call;
using Effect = Fault::Effect;

namespace {

void checkFailedCleanly(const FaultTrial& trial, const Outcome& outcome, int code) {
  CHECK(outcome.status == 1);
  CHECK(contains(outcome.err, systemMessage(code)));
  trial.checkTidy();
}

/// A mesh, its materials and a texture, over older ones.
OutputMode threeFiles() {
  const Words words{"cube", "-o", "out/a.obj", "--set"};
  return {"three files",
          words + Words{"material.texture=new/wood.png"},
          {words + Words{R"(material={"texture": "old/wood.png", "color": "#f00"})", "--size", "2"}}};
}

}  // namespace

TEST_CASE_FIXTURE(Scratch, "any call that loses data gets status 1, leaves whole files, and a rerun mends") {
  constexpr unsigned kVital = kCreate | kMakeFolder | kWrite | kSeek | kReadBack | kClose | kRename;
  unsigned everStruck = 0;
  for (const OutputMode& mode : everyOutputMode()) {
    const FaultTrial trial(mode);
    const unsigned struck = trial.strikeEach({kVital}, [&](const StruckOutcome& outcome) {
      checkFailedCleanly(trial, outcome, EIO);
      if (outcome.struck == kRename) trial.checkRerunMends();
    });
    const unsigned least = kWrite | kClose | (contains(mode.name, "standard output") ? 0 : kCreate | kRename);
    CHECK_MESSAGE((struck & least) == least, mode.name);
    everStruck |= struck;
  }
  CHECK(everStruck == kVital);
}

TEST_CASE_FIXTURE(Scratch, "a disk that fills at any point gets status 1 and leaves whole files") {
  const Fault full{kCreate | kMakeFolder | kWrite | kReserve, Effect::FailOnward, ENOSPC};
  for (const OutputMode& mode : everyOutputMode()) {
    const FaultTrial trial(mode);
    CHECK(trial.strikeEach(full,
                           [&](const Outcome& outcome) { checkFailedCleanly(trial, outcome, ENOSPC); }) != 0);
  }
}

TEST_CASE_FIXTURE(Scratch, "short and interrupted writes, and a bare file system, change no byte") {
  for (const OutputMode& mode : everyOutputMode()) {
    INFO(mode.name);
    const FaultTrial trial(mode);
    for (const int code : {EINTR, EAGAIN}) {
      const StruckOutcome outcome =
          trial.run({kWrite, Effect::Stutter, code, kLink | kReserve | kMark | kLock});
      CHECK(outcome.struck == kWrite);
      trial.checkDone(outcome);
    }
  }
}

TEST_CASE_FIXTURE(Scratch, "without hard links, a failed rename still puts the old files back") {
  const FaultTrial trial(threeFiles());
  CHECK(trial.strikeEach({kLink}, [&](const Outcome& outcome) { trial.checkDone(outcome); }) == kLink);
  CHECK(trial.strikeEach({.calls = kRename, .unsupported = kLink}, [&](const Outcome& outcome) {
    checkFailedCleanly(trial, outcome, EIO);
  }) == kRename);
}

TEST_CASE_FIXTURE(Scratch, "an old file that cannot be put back is kept, and the message says where") {
  const FaultTrial trial(threeFiles());
  trial.restoreOldFiles();
  const auto old = contents("out");
  REQUIRE(old.size() == 3);
  int kept = 0;
  const auto check = [&](const Outcome& outcome) {
    CHECK(outcome.status == 1);
    const auto now = contents("out");
    for (const auto& file : old) {
      const auto copy =
          std::ranges::find_if(now, [&](const auto& other) { return other.second == file.second; });
      REQUIRE_MESSAGE((copy != now.end()), file.first, " is lost");
      if (copy->first == file.first) continue;
      CHECK(contains(outcome.err, copy->first));
      ++kept;
    }
    trial.checkRerunMends();
  };
  for (const unsigned unsupported : {0U, kLink})
    trial.strikeEach({kRename, Effect::FailOnward, EIO, unsupported}, check);
  CHECK(kept > 0);
}

TEST_CASE_FIXTURE(Scratch, "a file that cannot be removed fails the run, and a rerun mends") {
  int failures = 0;
  for (const OutputMode& mode : everyOutputMode()) {
    if (mode.name != "merge" && mode.name != "a folder over shards" && mode.name != "a folder of gltf")
      continue;
    const FaultTrial trial(mode);
    trial.strikeEach({kUnlink}, [&](const Outcome& outcome) {
      CHECK(contains(outcome.err, systemMessage(EIO)));
      trial.checkTidy();
      CHECK(outcome.status == 1);
      trial.checkRerunMends();
      ++failures;
    });
  }
  CHECK(failures == 8);  // A stale chunk and two shards' manifests, twice; a stale chunk and its buffer.
}

TEST_CASE_FIXTURE(Scratch, "a full temporary folder is not taken for a full standard output") {
  for (const std::string format : {"glb", "stl", "ply"}) {
    INFO(format);
    const FaultTrial trial(
        {"a stream", {"plane", "--resolution", "4", "--chunk", "3", "--format", format, "-o", "-"}});
    const Outcome first = trial.run({kWrite, Effect::FailOnce, ENOSPC});
    CHECK(first.status == 1);
    CHECK_MESSAGE(contains(first.err, "spool: cannot hold the stream"), first.err);
    CHECK(contains(first.err, "set TMPDIR"));
    const int writes = trial.run({kWrite, Effect::Signal, 0}).calls;
    CHECK(contains(trial.run({.calls = kWrite, .code = ENOSPC, .nth = writes}).err,
                   "standard output: cannot write"));
  }
}
