#include "base/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>

#include "base/machine.hpp"

namespace meshkiln {
namespace {

void runPipeline(std::size_t count, std::size_t slots, const Workers::Steps& steps) {
  // Items leave in order and at most `slots` are in flight, so no two share `index % slots`.
  std::size_t next = 0;
  const auto prepare = [&](tbb::flow_control& flow) -> std::size_t {
    if (next == count) {
      flow.stop();
      return 0;
    }
    if (steps.prepare) steps.prepare(next, next % slots);
    return next++;
  };
  const auto produce = [&](std::size_t index) {
    steps.produce(index, index % slots);
    return index;
  };
  const auto consume = [&](std::size_t index) { steps.consume(index, index % slots); };
  // An isolated context: a failure elsewhere must not end a nested run early as if it were done.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(slots,
                         tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, prepare) &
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
      if (steps.prepare) steps.prepare(index, 0);
      steps.produce(index, 0);
      steps.consume(index, 0);
    }
    return;
  }
  std::call_once(started_, [&] { arena_ = std::make_unique<Arena>(threads_); });
  // Isolation keeps a thread that waits for a nested run from starting a long outer item.
  arena_->arena.execute([&] { tbb::this_task_arena::isolate([&] { runPipeline(count, slots(), steps); }); });
}

}  // namespace meshkiln
