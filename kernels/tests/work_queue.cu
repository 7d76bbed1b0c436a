#include "../library/work_queue.cuh"
#include "support.cuh"

namespace {

struct CountVisits {
  __device__ void operator()(unsigned task, const kernels::Queue<unsigned>&) const { ++visits[task]; }
  int* visits;
};

// Each task of a chain reads what the one before it wrote.
struct ExtendChain {
  __device__ void operator()(int link, const kernels::Queue<int>& queue) const {
    sums[link] = link + (link > 0 ? sums[link - 1] : 0);
    if (link + 1 < length) queue.push(link + 1);
  }
  int* sums;
  int length;
};

std::pair<std::size_t, unsigned> boards_and_solutions(Context& context, int size, std::size_t capacity) {
  const DeviceArray<unsigned> solutions(std::vector<unsigned>{0});
  const Board empty{};
  const std::size_t boards =
      kernels::run_work_queue(context, &empty, 1, capacity, PlaceQueens{size, solutions.data()});
  return {boards, solutions.to_host().front()};
}

}  // namespace

TEST_CASE("work queue runs each task once") {
  for_each_size({0, 1, 255, 257}, 20'001, [](Context& context, std::size_t count) {
    const auto tasks = generate<unsigned>(count, [](std::size_t i) { return i; });
    const DeviceArray<int> visits(std::vector<int>(count, 0));
    REQUIRE(kernels::run_work_queue(context, tasks.data(), count, count, CountVisits{visits.data()}) ==
            count);
    require_equal(visits.to_host(), std::vector<int>(count, 1));
  });
}

TEST_CASE("work queue runs the tasks that tasks make") {
  Context context, two_blocks(nullptr, 2);
  const std::pair<std::size_t, unsigned> eight_queens{2057, 92};
  WARPSAN_REQUIRE_CLEAN(REQUIRE(boards_and_solutions(context, 8, 3000) == eight_queens));
  WARPSAN_REQUIRE_CLEAN_UNDER(6, REQUIRE(boards_and_solutions(two_blocks, 8, 2057) == eight_queens));
}

TEST_CASE("work queue orders a task after its maker") {
  Context context;
  WARPSAN_REQUIRE_CLEAN_UNDER(3, {
    const DeviceArray<int> sums(300);
    const int first = 0;
    kernels::run_work_queue(context, &first, 1, 600, ExtendChain{sums.data(), 300});
    REQUIRE(sums.to_host().back() == 299 * 300 / 2);
  });
}

TEST_CASE("work queue reports an overflow") {
  Context context;
  WARPSAN_REQUIRE_CLEAN(REQUIRE_THROWS_AS(boards_and_solutions(context, 8, 100), kernels::QueueOverflow));
  REQUIRE_THROWS_AS(boards_and_solutions(context, 8, 0), kernels::QueueOverflow);
}
