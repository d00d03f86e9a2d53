#include "base/workers.hpp"

#include <doctest/doctest.h>

#include <numeric>
#include <stdexcept>
#include <vector>

using namespace meshkiln;

TEST_CASE("items arrive in order, each in a slot of its own, even when runs nest") {
  for (const int threads : {1, 2, 7}) {
    Workers workers(threads);
    std::vector<std::size_t> slots(workers.slots());
    std::vector<std::size_t> arrived;
    const auto count = [&](std::size_t index, std::size_t slot) {
      slots[slot] = 0;
      workers.inOrder(index, {.produce = [](auto, auto) {}, .consume = [&](auto, auto) { ++slots[slot]; }});
    };
    workers.inOrder(200,
                    {.produce = count, .consume = [&](auto, auto slot) { arrived.push_back(slots[slot]); }});
    std::vector<std::size_t> expected(200);
    std::iota(expected.begin(), expected.end(), 0);
    CHECK(arrived == expected);
  }
}

TEST_CASE("a failure in a step reaches the caller, and no later item is consumed") {
  Workers workers(3);
  std::size_t consumed = 0;
  const auto fail = [](std::size_t index, std::size_t) {
    if (index == 50) throw std::range_error("fifty");
  };
  CHECK_THROWS_AS(workers.inOrder(1000, {.produce = fail, .consume = [&](auto, auto) { ++consumed; }}),
                  std::range_error);
  CHECK(consumed <= 50);
}
