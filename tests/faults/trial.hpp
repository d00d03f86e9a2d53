#pragma once

#include "faults/fault.hpp"
#include "support/process.hpp"
#include "support/scratch.hpp"

namespace meshkiln::test {

/// A way to write files. Every output lies under out/.
struct OutputMode {
  std::string name;
  Words command;
  std::vector<Words> earlier{};  // The runs that make the old files.
};

std::vector<OutputMode> everyOutputMode();

struct StruckOutcome : Outcome {
  unsigned struck = 0;  // The kind of the Nth call; none if the run made fewer.
  int calls = 0;        // Of the kinds that the fault names.
};

/// Knows one mode's old files and its new ones, and judges what a struck run leaves. Needs a Scratch.
class FaultTrial {
 public:
  explicit FaultTrial(OutputMode mode);

  void restoreOldFiles() const;

  /// Puts the old files back, and runs the command.
  StruckOutcome run(const Fault& fault) const;
  /// Runs it on the files as they are.
  StruckOutcome runAgain(const Fault& fault) const;

  /// Strikes the first call, then the second, until a run gets through untouched. Returns the kinds struck.
  unsigned strikeEach(Fault fault, const std::function<void(const StruckOutcome&)>& check) const;

  /// Each file is the old or the new, none that both have is missing, and nothing new refers to what is old.
  void checkWhole() const;
  /// The same, no temporary is left, and an old mesh still has its old companions.
  void checkTidy() const;
  /// Status 0, and all is as after an undisturbed run.
  void checkDone(const Outcome& outcome) const;
  void checkRerunMends() const;

 private:
  using Files = std::map<std::string, std::string>;

  OutputMode mode_;
  Files old_;
  Files new_;
  std::string printed_;
};

}  // namespace meshkiln::test
