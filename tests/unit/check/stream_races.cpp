#include "check/streams/stream_races.h"

#include <set>

#include "catch.h"
#include "model/random.h"

using namespace warpsan;
namespace flag = abi::access;

namespace {

struct Watcher final : FindingSink {
  void report(Finding finding) override { found.push_back(std::move(finding)); }

  // Each access gets a line of its own, counted from 1.
  Touch access(std::uintptr_t address, std::size_t size, std::uint32_t flags) {
    const auto line = static_cast<std::uint32_t>(lines.size() + 1);
    return {address, size, flags, &lines.emplace_back(abi::SourceLocation{"a.cu", line, 1})};
  }

  void run(StreamEpoch epoch, const StreamClock& after, std::vector<Touch> touches) {
    checker.touched({Actor::Type::launch, "kernel"}, epoch, after, std::move(touches));
  }

  Arena arena;
  StreamRaceChecker checker{arena, *this};
  std::deque<abi::SourceLocation> lines;
  std::vector<Finding> found;
};

StreamClock clock_at(StreamEpoch epoch) {
  StreamClock clock;
  clock.join(epoch);
  return clock;
}

}  // namespace

TEST_CASE("stream races are exactly the unordered pairs that share a byte and write") {
  struct Operation {
    StreamEpoch epoch;
    StreamClock after;
    std::vector<Touch> touches;
  };
  for (std::uint64_t seed = 0; seed < 100; ++seed) {
    Random random(seed);
    Watcher w;
    std::vector<Operation> done;
    std::vector<StreamClock> streams(4);
    std::set<std::pair<std::uint32_t, std::uint32_t>> expected, reported;
    for (int i = 0; i < 12; ++i) {
      const std::size_t stream = 1 + random.below(3);
      if (random.below(2) == 0) streams[stream].join(streams[1 + random.below(3)]);
      Operation next{{stream, streams[stream][stream] + 1}, streams[stream], {}};
      for (int n = 0; n < 3; ++n) {
        next.touches.push_back(w.access(random.below(64), 1 + random.below(8),
                                        random.below(3) == 0 ? flag::writes : flag::reads));
      }
      for (const Operation& old : done) {
        for (const Touch& a : old.touches) {
          for (const Touch& b : next.touches) {
            const bool overlap = a.address < b.address + b.size && b.address < a.address + a.size;
            if (overlap && ((a.flags | b.flags) & flag::writes) != 0 && !next.after.covers(old.epoch))
              expected.emplace(a.where->line, b.where->line);
          }
        }
      }
      w.run(next.epoch, next.after, next.touches);
      streams[stream].join(next.epoch);
      done.push_back(next);
      StreamClock settled = streams[1];
      settled.meet(streams[2]);
      settled.meet(streams[3]);
      w.checker.settled(settled);
    }
    for (const Finding& finding : w.found)
      reported.emplace(std::minmax(finding.locations[0].line, finding.locations[1].line));
    REQUIRE(reported == expected);
  }
}

TEST_CASE("seeing a release orders what follows the reader") {
  const std::uint32_t looks = GENERATE(values({flag::observes, 0U}));
  Watcher w;
  w.run({1, 1}, {},
        {w.access(0, 4, flag::writes), w.access(8, 4, flag::writes | flag::is_atomic | flag::releases)});
  w.run({2, 1}, {}, {w.access(8, 4, flag::reads | flag::writes | flag::is_atomic | looks)});
  w.run({2, 2}, clock_at({2, 1}), {w.access(0, 4, flag::reads)});
  CHECK(w.found.size() == (looks != 0 ? 0 : 1));
}

TEST_CASE("a flag orders the reader's own accesses only with a release and an acquire") {
  const std::uint32_t before = GENERATE(values({0U, flag::releases, beside_device_fence}));
  const std::uint32_t after = GENERATE(values({0U, flag::acquires, beside_device_fence}));
  const std::uint32_t strength = GENERATE(values({0U, flag::is_volatile}));
  const bool pauses = GENERATE(false, true);
  Watcher w;
  w.run({1, 1}, {}, {w.access(0, 4, flag::writes), w.access(8, 4, flag::writes | flag::is_atomic | before)});
  const Touch poll = w.access(8, 4, flag::reads | flag::is_atomic | flag::observes | after);
  const Touch read = w.access(0, 4, flag::reads | strength);
  if (pauses) w.run({2, 1}, {}, {poll});
  w.run({2, 1}, {}, pauses ? std::vector{read} : std::vector{read, poll});
  REQUIRE(w.found.size() == (before != 0 && (after != 0 || strength != 0) ? 0 : 1));
  for (const Finding& finding : w.found) {
    CHECK((finding.fix.find("before the write at a.cu:2") != std::string::npos) == (before == 0));
    CHECK((finding.fix.find("after the read at a.cu:3") != std::string::npos) == (after == 0));
  }
}

TEST_CASE("a flag that is the whole message needs no fence") {
  Watcher w;
  w.run({1, 1}, {}, {w.access(8, 4, flag::writes | flag::is_volatile)});
  w.run({2, 1}, {}, {w.access(8, 4, flag::reads | flag::is_volatile | flag::observes)});
  w.run({2, 1}, {}, {w.access(8, 4, flag::writes)});
  CHECK(w.found.empty());
  w.run({3, 1}, {}, {w.access(8, 4, flag::reads)});
  CHECK(w.found.size() == 2);
}

TEST_CASE("work before the writer of a flag needs no release") {
  Watcher w;
  w.run({1, 1}, {}, {w.access(0, 4, flag::writes)});
  w.run({1, 2}, clock_at({1, 1}), {w.access(8, 4, flag::writes | flag::is_volatile)});
  w.run({2, 1}, {}, {w.access(8, 4, flag::reads | flag::is_volatile | flag::observes)});
  w.run({2, 2}, clock_at({2, 1}), {w.access(0, 4, flag::reads)});
  CHECK(w.found.empty());
}

TEST_CASE("atomics on two devices need system scope") {
  const int device = GENERATE(0, 1);
  const std::uint32_t scope = GENERATE(values({0U, flag::within_device}));
  const std::uint32_t add = flag::reads | flag::writes | flag::is_atomic | flag::observes;
  Watcher w;
  w.run({1, 1}, {}, {w.access(0, 4, add | scope)});
  w.checker.touched({Actor::Type::launch, "kernel", nullptr, {.device = device}}, {2, 1}, {},
                    {w.access(0, 4, add)});
  CHECK(w.found.size() == (device != 0 && scope != 0 ? 1 : 0));
}

TEST_CASE("a small copy may set a flag that is spun on, but races with a counter") {
  const std::uint32_t use = GENERATE(values({flag::polls, flag::writes}));
  Watcher w;
  w.run({1, 1}, {}, {w.access(0, 4, flag::writes | word_transfer)});
  w.run({2, 1}, {}, {w.access(0, 4, flag::reads | flag::is_atomic | use)});
  CHECK(w.found.size() == (use == flag::polls ? 0 : 1));
}

TEST_CASE("a footprint is forgotten once everything follows it") {
  Watcher w;
  w.run({1, 1}, {}, {w.access(16, 4, flag::writes)});
  CHECK(w.checker.remembers({}, 19, 30));
  CHECK_FALSE(w.checker.remembers({}, 20, 30));
  w.checker.settled(clock_at({1, 1}));
  CHECK_FALSE(w.checker.remembers({}, 0, 30));
}
