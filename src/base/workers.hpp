#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <mutex>

namespace meshkiln {

/// The threads of one run. None starts until there is work for two, which keeps small jobs quick.
class Workers {
 public:
  /// Does a step of item `index`, keeping its data in the caller's slot number `slot`.
  using Step = std::function<void(std::size_t index, std::size_t slot)>;

  struct Steps {
    Step produce{};  // Any number at once.
    Step consume{};  // One item at a time, in order. Optional.
  };

  /// 0 threads means every core that the process may use.
  explicit Workers(int threads = 0);
  ~Workers();

  int threads() const { return threads_; }

  /// How many items are in flight at most, and so how many slots a caller needs.
  std::size_t slots() const { return threads_ == 1 ? 1 : threads_ + 2; }

  /// Takes items 0 to `count` - 1 through the steps. May be called from inside a step.
  /// The first exception stops the run and is thrown here.
  void inOrder(std::size_t count, const Steps& steps);

 private:
  struct Arena;
  int threads_;
  std::once_flag started_;
  std::unique_ptr<Arena> arena_;
};

}  // namespace meshkiln
