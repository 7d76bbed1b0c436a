// Lists of accesses whose verdict is known must get it from both engines, at any number of jobs, with
// findings on lines that do race. Where only one pair of lines does, the findings must also be of one kind
// and severity. Where several do, the order of the threads decides which are seen, since a write hides the
// accesses before it.
#include <fmt/format.h>

#include <algorithm>

#include <set>
#include "abi/module.h"
#include "command/workspace.h"
#include "findings.h"
#include "model/random.h"
#include "oracle/oracle.h"
#include "rounds.h"

namespace warpsan {
namespace {

constexpr int programs_in_a_round = 60;

// As in steps.cu. Threads `first` to `first + count` of a block act, each `stride` bytes after the one
// before.
enum Action : std::uint8_t { load, store, add, block_barrier, warp_barrier };
struct Run {
  unsigned action, block, first, count, shared, offset, size, stride;
};
using Runs = std::vector<Run>;

bool conflict(const Runs& runs, std::size_t earlier, std::size_t later) {
  const Run& a = runs[earlier];
  const Run& b = runs[later];
  const bool same_block = a.block == b.block;
  if (a.action > add || b.action > add || a.shared != b.shared || (a.shared != 0 && !same_block) ||
      (a.action == b.action && (a.action == load || (a.action == add && a.size == b.size))))
    return false;
  for (unsigned i = 0; i < a.count; ++i)
    for (unsigned j = 0; j < b.count; ++j) {
      const unsigned from_a = a.offset + i * a.stride;
      const unsigned from_b = b.offset + j * b.stride;
      if (from_a >= from_b + b.size || from_b >= from_a + a.size) continue;
      const auto orders = [&](const Run& between) {
        const unsigned warp = between.first / 32;
        return between.block == a.block &&
               (between.action == block_barrier ||
                (between.action == warp_barrier && (a.first + i) / 32 == warp && (b.first + j) / 32 == warp));
      };
      if (!same_block || (a.first + i != b.first + j && std::none_of(&a, &b, orders))) return true;
    }
  return false;
}

class Steps : Workspace {
 public:
  Steps() {
    REQUIRE(shell("warpsan cc \"$SOURCE/tests/unit/engines/steps.cu\" -o steps").status == 0);
    REQUIRE(shell("nm steps | grep -c '[.]warp$'").out == "2\n");
  }

  void expect(const Runs& runs, bool races, int seed) {
    std::string text;
    for (const auto& [action, block, first, count, shared, offset, size, stride] : runs)
      text +=
          fmt::format("{} {} {} {} {} {} {} {}\n", action, block, first, count, shared, offset, size, stride);
    write("steps.txt", text);
    CAPTURE(text, seed);
    const std::set<Lines> racing = racing_lines(runs);
    REQUIRE(racing.empty() != races);
    const std::set<std::string> reference = findings("--engine fibers", seed, racing);
    for (const std::string_view options : {"--jobs 1", "--jobs 3"}) {
      const std::set<std::string> seen = findings(options, seed, racing);
      if (racing.size() == 1) CHECK(seen == reference);
    }
    ++(races ? racy : clean);
  }

  int racy = 0;
  int clean = 0;

 private:
  // The line of steps.cu that makes the run's accesses.
  [[nodiscard]] std::uint32_t line_of(const Run& run) const {
    const std::string mark = run.action == add    ? fmt::format("<- add {}", run.size)
                             : run.action == load ? "<- load"
                                                  : "<- store";
    const std::string before = source_.substr(0, source_.find(mark));
    return 1 + static_cast<std::uint32_t>(std::ranges::count(before, '\n'));
  }

  [[nodiscard]] std::set<Lines> racing_lines(const Runs& runs) const {
    std::set<Lines> pairs;
    for (std::size_t later = 0; later < runs.size(); ++later)
      for (std::size_t earlier = 0; earlier <= later; ++earlier)
        if (conflict(runs, earlier, later)) pairs.insert(Lines{line_of(runs[earlier]), line_of(runs[later])});
    return pairs;
  }

  std::set<std::string> findings(std::string_view options, int seed, const std::set<Lines>& racing) const {
    CAPTURE(options);
    const Reply reply = shell(
        fmt::format("WARPSAN_OPTIONS='--ungrouped --json found.json --seed {} {}' ./steps", seed, options));
    const Report found = report();
    REQUIRE(reply.status == found.exit_status(0));
    REQUIRE(found.entries().empty() == racing.empty());
    std::set<std::string> all;
    for (const Entry& entry : found.entries()) {
      CAPTURE(entry.finding.message);
      CHECK(racing.contains(lines_of(entry.finding)));
      all.insert(kind_severity_and_lines(found, entry));
    }
    return all;
  }

  const std::string source_ = read_file(SOURCE_DIR "/tests/unit/engines/steps.cu").value();
};

// The oracle's programs are single executions. These steps of theirs have one verdict under every schedule.
std::optional<Run> run_for(const oracle::Step& step) {
  using namespace abi::access;
  using StepKind = oracle::Step::Kind;
  Run run{load, step.block, step.thread, 1, step.shared ? 1U : 0U, step.offset, step.size, 0};
  if (step.kind == StepKind::block_barrier)
    run.action = block_barrier;
  else if (step.kind == StepKind::warp_barrier && step.mask == ~0U)
    run.action = warp_barrier;
  else if (step.kind == StepKind::access && step.flags == writes)
    run.action = store;
  else if (step.kind == StepKind::access && step.flags == (is_atomic | reads | writes) && step.size >= 4)
    run.action = add;
  else if (step.kind != StepKind::access || step.flags != reads)
    return std::nullopt;
  return run;
}

TEST_CASE_METHOD(Steps, "both engines give the oracle's verdicts") {
  for (int seed = 0; seed < programs_in_a_round * engine_rounds(); ++seed) {
    oracle::Program program = oracle::programs()(rc::Random(seed), 20).value();
    std::erase_if(program, [](const oracle::Step& step) { return !run_for(step); });
    Runs runs;
    for (const oracle::Step& step : program) runs.push_back(*run_for(step));
    expect(runs, !find_races(program, true).any.empty(), seed);
  }
  CHECK(std::min(racy, clean) > programs_in_a_round / 5);
}

bool races_with_last(const Runs& runs) {
  for (std::size_t earlier = 0; earlier < runs.size(); ++earlier)
    if (conflict(runs, earlier, runs.size() - 1)) return true;
  return false;
}

// Often a slight change to an earlier run, which is where cells for whole lines could go wrong.
Run next_run(const Runs& runs, Random& random) {
  const auto pick = [&](std::size_t limit) { return static_cast<unsigned>(random.below(limit)); };
  Run run{0, pick(4) % 3, pick(2) * pick(64), 0, pick(2), 0, std::array{1U, 2U, 4U, 4U, 4U, 8U}[pick(6)], 0};
  run.offset = pick(2) == 0 ? 64 * pick(3) : run.size * pick(24);
  run.stride = pick(6) == 0 ? 0 : run.size;
  if (!runs.empty() && pick(4) != 0) {
    run = runs[pick(runs.size())];
    const unsigned shift = std::min(pick(2) * (pick(2) == 0 ? run.count : pick(3)), 95 - run.first);
    run.first += pick(3) != 0 ? shift : 0;
    run.offset = (run.offset + (pick(3) != 0 ? shift * run.stride : 0)) % 256;
    if (pick(8) == 0) run.block = pick(3);
  }
  if (run.count == 0 || pick(3) == 0) run.count = std::array{96U, 32U, 16U, 1 + pick(40)}[pick(4)];
  run.count = std::min(run.count, 96 - run.first);
  run.action = std::array{load,  load, load,          store,         store,
                          store, add,  block_barrier, block_barrier, warp_barrier}[pick(10)];
  if (run.action == add && run.size < 4) run.action = load;
  return run;
}

// A list has no race but perhaps for one of its last access, so that nothing hides that one.
TEST_CASE_METHOD(Steps, "both engines judge runs of consecutive threads rightly") {
  for (int seed = 0; seed < programs_in_a_round * engine_rounds(); ++seed) {
    Random random(seed);
    const std::size_t clean_steps = 1 + random.below(12);
    const bool races = seed % 2 == 0;
    Runs runs;
    while (runs.size() <= clean_steps) {
      runs.push_back(next_run(runs, random));
      if (races_with_last(runs) != (races && runs.size() > clean_steps)) runs.pop_back();
    }
    expect(runs, races, seed);
  }
}

}  // namespace
}  // namespace warpsan
