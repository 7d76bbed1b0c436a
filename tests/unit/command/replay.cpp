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
