#include <fmt/format.h>

#include <set>

#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "one seed gives one result at any number of jobs") {
  constexpr int repeats = 20;
  REQUIRE(shell("warpsan cc \"$SOURCE/tests/unit/command/atomics.cu\" -o atomics").status == 0);

  for (const std::string_view program : {"sums", "append", "ranks", "exchange", "compare_and_swap", "lock",
                                         "last_block", "extremes", "print_and_allocate", "two_streams"}) {
    CAPTURE(program);
    const auto output = [&](const std::string& options) {
      const std::string line = fmt::format("WARPSAN_OPTIONS='{}' ./atomics {}", options, program);
      CAPTURE(line);
      const Reply reply = shell(line);
      REQUIRE(reply.status == 0);
      return reply.out;
    };
    const std::string first = output("--seed 1 --jobs 1");
    const std::string first_on_fibers = output("--seed 1 --jobs 1 --engine fibers");
    for (const int jobs : {1, 2, 8}) {
      CAPTURE(jobs);
      const std::string options = fmt::format("--seed 1 --jobs {}", jobs);
      for (int run = 0; run < repeats; ++run) REQUIRE(output(options) == first);
      CHECK(output(options + " --engine fibers") == first_on_fibers);
    }

    // The agreement above says something only if the order can change the output.
    std::set outputs{first};
    for (const int seed : {0, 2, 3}) outputs.insert(output(fmt::format("--seed {}", seed)));
    CHECK(outputs.size() > 1);
  }
}

TEST_CASE_METHOD(Workspace, "a run in any order keeps totals and findings, and says what it gives up") {
  REQUIRE(shell("warpsan cc \"$SOURCE/tests/unit/command/atomics.cu\" -o atomics").status == 0);
  for (const std::string_view program :
       {"sums", "append", "ranks", "exchange", "compare_and_swap", "lock", "last_block", "two_streams"}) {
    const Reply reply = shell(fmt::format("WARPSAN_OPTIONS='--loose-order --jobs 4' ./atomics {}", program));
    CHECK(reply.status == 0);
    CHECK_THAT(reply.err, ContainsSubstring("the seed may not repeat"));
  }

  write("faults.cu", R"(__device__ int count, flag, list[64];
__global__ void append_twice() { list[atomicAdd(&count, 1) / 512] = blockIdx.x; }
__global__ void wait_for_last() {
  if (blockIdx.x == gridDim.x - 1) atomicExch(&flag, 1);
  while (atomicAdd(&flag, 0) == 0) {}
}
__global__ void wait_for_nobody() { while (atomicAdd(&flag, 0) != 2) {} }
int main() {
  append_twice<<<64, 64>>>();
  wait_for_last<<<32, 64>>>();
  wait_for_nobody<<<32, 64>>>();
  cudaDeviceSynchronize();
})");
  REQUIRE(shell("warpsan run --loose-order --jobs 4 --json found.json faults.cu").status == 66);
  const Report found = report();
  std::set<std::pair<Kind, std::string>> seen;
  for (const Entry& entry : found.entries()) seen.emplace(entry.finding.kind, entry.finding.kernel);
  CHECK(seen == decltype(seen){{Kind::data_race, "append_twice"}, {Kind::deadlock, "wait_for_nobody"}});
  CHECK(found.notes.size() == 1);
}
