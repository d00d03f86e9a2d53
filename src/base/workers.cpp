#include "base/workers.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

#include <exception>
#include <optional>
#include <utility>
#include <vector>

#include "base/machine.hpp"
#include "base/turn.hpp"

namespace meshkiln {
namespace {

/// For each Turn of a run.
struct Tokens {
  std::vector<char> slots;
  char preparing = 0;
  char consuming = 0;

  /// What follows a run comes after all its steps, even if one failed.
  ~Tokens() {
    for (char& slot : slots) const Turn afterSlot(slot);
  }
};

void runPipeline(std::size_t count, Tokens& tokens, const Workers::Steps& steps) {
  const std::size_t slots = tokens.slots.size();
  // Items leave in order and at most `slots` are in flight, so no two share `index % slots`.
  std::size_t next = 0;
  const auto prepare = [&](tbb::flow_control& flow) -> std::size_t {
    if (next == count) {
      flow.stop();
      return 0;
    }
    const Turn inOrder(tokens.preparing), inSlot(tokens.slots[next % slots]);
    if (steps.prepare) steps.prepare(next, next % slots);
    return next++;
  };
  const auto produce = [&](std::size_t index) {
    const Turn inSlot(tokens.slots[index % slots]);
    steps.produce(index, index % slots);
    return index;
  };
  const auto consume = [&](std::size_t index) {
    const Turn inOrder(tokens.consuming), inSlot(tokens.slots[index % slots]);
    steps.consume(index, index % slots);
  };
  // An isolated context: a failure elsewhere must not end a nested run early as if it were done.
  tbb::task_group_context context(tbb::task_group_context::isolated);
  tbb::parallel_pipeline(slots,
                         tbb::make_filter<void, std::size_t>(tbb::filter_mode::serial_in_order, prepare) &
                             tbb::make_filter<std::size_t, std::size_t>(tbb::filter_mode::parallel, produce) &
                             tbb::make_filter<std::size_t, void>(tbb::filter_mode::serial_in_order, consume),
                         context);
}

}  // namespace

/// Lets a side task use the threads of the run in which this lives.
class SideTask::Runner {
 public:
  explicit Runner(SideTask& owner) : owner_(owner) { owner.runner_ = this; }
  Runner(const Runner&) = delete;
  Runner& operator=(const Runner&) = delete;
  ~Runner() {
    join();
    owner_.runner_ = nullptr;
  }

  void start(std::function<void()> work) {
    {
      const Turn handingOver(token_);
      work_ = std::move(work);
    }
    group_.run([this] {
      const Turn working(token_);
      try {
        work_();
      } catch (...) {
        failure_ = std::current_exception();
      }
    });
  }

  void wait() {
    join();
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void join() {
    group_.wait();
    const Turn takingBack(token_);
  }

  SideTask& owner_;
  // Isolated, or it would become a child of the pipeline's context, which ends first.
  tbb::task_group_context context_{tbb::task_group_context::isolated};
  tbb::task_group group_{context_};
  std::function<void()> work_;
  std::exception_ptr failure_;
  char token_ = 0;
};

void SideTask::offer(std::function<void()> work) {
  if (runner_ != nullptr) runner_->start(std::move(work));
}

void SideTask::wait() {
  if (runner_ != nullptr) runner_->wait();
}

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
  Tokens tokens{std::vector<char>(slots())};
  { const Turn beforeAll(tokens.preparing); }
  const auto run = [&] {
    std::optional<SideTask::Runner> runner;
    if (steps.sideTask != nullptr) runner.emplace(*steps.sideTask);
    runPipeline(count, tokens, steps);
    if (runner) runner->wait();
  };
  // Isolation keeps a thread that waits for a nested run from starting a long outer item.
  arena_->arena.execute([&] { tbb::this_task_arena::isolate(run); });
}

}  // namespace meshkiln
