#include <csignal>
#include <random>

#include "faults/trial.hpp"

using namespace meshkiln::test;
using namespace meshkiln::test::call;
using Effect = Fault::Effect;

namespace {

/// A run may finish before the thread that takes the signal has its turn.
void checkEndedBy(int signal, const FaultTrial& trial, const Outcome& outcome) {
  if (outcome.status == 0) return trial.checkDone(outcome);
  CHECK(outcome.status == 128 + signal);
  trial.checkTidy();
}

void checkKilled(const FaultTrial& trial, const Outcome& outcome) {
  CHECK(outcome.status == 128 + SIGKILL);
  trial.checkWhole();
  trial.checkRerunMends();
}

/// Sixteen chunks with companions, on threads, over an older run.
OutputMode busyFolder() {
  const Words words{"terrain", "--samples", "61", "--chunk", "16",  "--format",
                    "gltf",    "-j",        "4",  "-o",      "out/"};
  return {"a busy folder", words, {words + Words{"--seed", "1", "--samples", "76,61"}}};
}

}  // namespace

TEST_CASE_FIXTURE(Scratch,
                  "SIGKILL before any change to a file leaves whole files, and a rerun mends and clears up") {
  const Fault fault{kWrite | kLink | kRename | kMark | kUnlink, Effect::Signal, SIGKILL};
  for (const OutputMode& mode : everyOutputMode()) {
    const FaultTrial trial(mode);
    CHECK(trial.strikeEach(fault, [&](const Outcome& outcome) { checkKilled(trial, outcome); }) != 0);
  }
}

TEST_CASE_FIXTURE(Scratch, "SIGTERM before any call leaves whole sets of files and no temporary") {
  int ended = 0;
  for (const OutputMode& mode : everyOutputMode()) {
    if (!contains(mode.name, "gltf") && mode.name != "merge") continue;
    const FaultTrial trial(mode);
    trial.strikeEach({kAny, Effect::Signal, SIGTERM}, [&](const Outcome& outcome) {
      checkEndedBy(SIGTERM, trial, outcome);
      ended += outcome.status != 0 ? 1 : 0;
    });
  }
  CHECK(ended > 0);
}

TEST_CASE_FIXTURE(Scratch, "signals at random moments of a threaded run leave whole files") {
  const FaultTrial trial(busyFolder());
  constexpr unsigned kCounted = kAny & ~kLock;  // How often a thread asks for a lock varies.
  const int calls = trial.run({kCounted, Effect::Signal, 0}).calls;
  REQUIRE(calls > 100);
  std::mt19937 random(7);
  for (int round = 0; round < 8; ++round) {
    for (const int signal : {SIGKILL, SIGKILL, SIGINT, SIGHUP, SIGXCPU}) {
      const int nth = 1 + static_cast<int>(random() % calls);
      const StruckOutcome outcome = trial.run({kCounted, Effect::Signal, signal, 0, nth});
      INFO("signal ", signal, " at call ", nth, ": ", outcome.err);
      REQUIRE(outcome.struck != 0);
      if (signal == SIGKILL) {
        checkKilled(trial, outcome);
      } else {
        checkEndedBy(signal, trial, outcome);
      }
    }
  }
}
