#pragma once

#include <sys/types.h>

#include <functional>
#include <string>
#include <vector>

#include "base/descriptor.hpp"

namespace meshkiln::test {

using Words = std::vector<std::string>;

struct Outcome {
  int status = 0;  // As a shell gives it: 128 more than a fatal signal, 127 if there is no such program.
  std::string out;
  std::string err;
};

/// A running program. `setUp` runs in the child, just before the program starts.
class Process {
 public:
  explicit Process(Words words, const std::function<void()>& setUp = {});
  void signal(int number) const;
  Outcome wait() const;

 private:
  Descriptor out_;
  Descriptor err_;
  pid_t id_;
};

Words operator+(Words words, const Words& more);

/// Runs the real binary. The test fails unless it ends with `status`.
Outcome runMeshkiln(const Words& words, int status = 0, const std::function<void()>& setUp = {});

/// The name and type of each built-in preset, as the binary lists them.
std::vector<std::pair<std::string, std::string>> listedPresets();

}  // namespace meshkiln::test
