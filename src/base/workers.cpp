#include "base/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <vector>

#include "base/happens_before.hpp"
#include "base/machine.hpp"

namespace meshkiln {
namespace {

/// What the thread sanitizer orders the steps of a run by.
struct Tokens {
  std::vector<char> slots;
  char starting = 0;
  char consuming = 0;

  /// What follows a run comes after all its steps, even if one failed.
  ~Tokens() {
    for (char& slot : slots) const HappensBefore afterSlot(slot);
  }
};

void runPipeline(std::size_t count, Tokens& tokens, const Workers::Steps& steps) {
  const std::size_t slots = tokens.slots.size();
  // Items leave in order and at most `slots` are in flight, so no two share `index % slots`.
  std::size_t next = 0;
  const auto start = [&](tbb::flow_control& flow) -> std::size_t {
    if (next == count) {
      flow.stop();
      return 0;
    }
    const HappensBefore inOrder(tokens.starting), inSlot(tokens.slots[next % slots]);
    return next++;
  };
  const auto produce = [&](std::size_t index) {
    const HappensBefore inSlot(tokens.slots[index % slots]);
    steps.produce(index, index % slots);
    return index;
  };
  const auto consume = [&](std::size_t index) {
    const HappensBefore inOrder(tokens.consuming), inSlot(tokens.slots[index % slots]);
    if (steps.consume) steps.consume(index, index % slots);
  };
  // An isolated context: a failure elsewhere must not end a nested run early as if it were done.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(slots,
                         tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, start) &
                             tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, produce) &
                             tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, consume),
                         context);
}

}  // namespace

struct Workers::Arena {
  explicit Arena(int threads)
      : limit(tbb::global_control::max_allowed_parallelism, threads), arena(threads) {}
  tbb::global_control limit;
  tbb::task_arena arena;
};

Workers::Workers(int threads) : threads_(threads > 0 ? threads : usableCores()) {}

Workers::~Workers() = default;

void Workers::inOrder(std::size_t count, const Steps& steps) {
  if (threads_ == 1 || count == 1) {
    for (std::size_t index = 0; index < count; ++index) {
      steps.produce(index, 0);
      if (steps.consume) steps.consume(index, 0);
    }
    return;
  }
  std::call_once(started_, [&] { arena_ = std::make_unique<Arena>(threads_); });
  Tokens tokens{std::vector<char>(slots())};
  { const HappensBefore beforeAll(tokens.starting); }
  // Isolation keeps a thread that waits for a nested run from starting a long outer item.
  arena_->arena.execute([&] { tbb::this_task_arena::isolate([&] { runPipeline(count, tokens, steps); }); });
}

}  // namespace meshkiln
