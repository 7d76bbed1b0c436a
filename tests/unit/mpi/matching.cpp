#include <map>

#include "catch.h"
#include "mpi/protocol/arbiter.h"
#include "mpi/protocol/matcher.h"

using namespace warpsan;
using namespace warpsan::mpi;

namespace {

Standstill waiting_for(std::vector<int> peers, bool could_be_buffered = false) {
  return {.sent = {0, 0},
          .received = {0, 0},
          .waits = {{{"MPI_Send", "a.cu", 1}, "", std::move(peers), could_be_buffered}}};
}

}  // namespace

TEST_CASE("types agree element by element, however they are grouped") {
  const Signature ints{{{"MPI_INT", 1}}, 6}, pair{{{"MPI_INT", 1}, {"MPI_FLOAT", 1}}, 1};
  Signature two_pairs = pair.times(2);
  two_pairs.append({});
  CHECK_FALSE(find_mismatch(pair.times(2'000'000'000), two_pairs.times(1'000'000'000), Fit::exactly));
  CHECK_FALSE(find_mismatch({{{"MPI_INT", 1}}, 1}, pair, Fit::within));
  CHECK_FALSE(find_mismatch({{{"MPI_PACKED", 1}}, 24}, ints, Fit::exactly));
  CHECK(find_mismatch(ints, pair.times(3), Fit::within) ==
        "element 1 is sent as MPI_INT and received as MPI_FLOAT");
  CHECK(find_mismatch(ints.times(2), ints, Fit::within));
  CHECK(find_mismatch(ints, ints.times(2), Fit::exactly));
}

TEST_CASE("neither a message nor a receive overtakes") {
  const std::uint64_t seed = GENERATE(1, 2, 3, 4);
  Random random(seed);
  for (int round = 0; round < 200; ++round) {
    Matcher matcher;
    std::vector<Envelope> sent;
    std::vector<Wanted> posted;
    std::map<std::uint64_t, std::size_t> taker;  // By serial.
    std::map<std::size_t, std::uint64_t> taken;
    const auto would_take = [&](std::size_t post, std::uint64_t serial) {
      return posted[post].source.value_or(sent[serial].source) == sent[serial].source &&
             posted[post].tag.value_or(sent[serial].tag) == sent[serial].tag;
    };
    const auto record = [&](std::size_t post, std::uint64_t serial) {
      bool is_in_order = would_take(post, serial);
      for (std::uint64_t older = 0; older < serial; ++older)
        is_in_order &=
            taker.contains(older) || sent[older].source != sent[serial].source || !would_take(post, older);
      for (std::size_t older = 0; older < post; ++older)
        is_in_order &= taken.contains(older) || !would_take(older, serial);
      REQUIRE(is_in_order);
      taker[serial] = post;
      taken[post] = serial;
    };
    const auto one_or_any = [&] {
      return random.below(3) == 0 ? std::nullopt : std::optional<int>(random.below(2));
    };
    const auto choose = [&] {
      matcher.choose({{}, Decision::Order::drawn, random.next()}, [](const void*, int) {});
    };
    for (int step = 0; step < 16; ++step) {
      if (random.below(2) == 0) {
        sent.push_back(
            {0, static_cast<int>(random.below(2)), static_cast<int>(random.below(2)), sent.size()});
        matcher.arrive(sent.back());
      } else {
        posted.push_back({0, one_or_any(), one_or_any(), false, nullptr,
                          [&, post = posted.size()](const Envelope* found) { record(post, found->serial); }});
        matcher.post(posted.back());
      }
      if (random.below(4) == 0 && matcher.can_choose()) choose();
    }
    while (matcher.can_choose()) choose();
    bool misses_match = false;
    for (std::size_t post = 0; post < posted.size(); ++post)
      for (const Envelope& left : matcher.unreceived())
        misses_match |= !taken.contains(post) && would_take(post, left.serial);
    REQUIRE_FALSE(misses_match);
  }
}

TEST_CASE("the arbiter waits for every notice to arrive") {
  Arbiter arbiter(2, {});
  Standstill sender = waiting_for({1}, true), receiver = waiting_for({0});
  sender.sent[1] = 1;
  CHECK_FALSE(arbiter.hear(1, receiver, 0));
  CHECK_FALSE(arbiter.hear(0, sender, 0));
  receiver.received[0] = 1;
  const Verdict verdict = arbiter.hear(1, receiver, 0).value();
  CHECK(verdict.deadlock.value().message ==
        "ranks 0 and 1 wait for each other, unless MPI buffers a message");
  CHECK(verdict.decisions.at(0).second.action == Decision::Action::buffer);
}

TEST_CASE("polling is a deadlock only in a bare loop that has gone on for long") {
  const bool only_polls = GENERATE(false, true);
  Arbiter arbiter(2, {});
  Standstill poller = waiting_for({0});
  poller.polls = true;
  poller.only_polls = only_polls;
  arbiter.hear(1, poller, 0);
  CHECK(arbiter.hear(0, waiting_for({1}), 0).value().decisions.at(0).second.action ==
        Decision::Action::refuse_polls);
  CHECK(
      arbiter.hear(0, waiting_for({1}), Arbiter::seconds_before_deadlock + 1).value().deadlock.has_value() ==
      only_polls);
}
