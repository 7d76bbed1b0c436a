#include <set>
#include <string>

#include "catch.h"
#include "model/options.h"
#include "streams/graph.h"
#include "streams/stream.h"

using namespace warpsan;

namespace {

// Remembers nothing, so only queued work and the host make a footprint necessary.
struct Forgetful final : StreamObserver {
  void touched(const Actor&, StreamEpoch, const StreamClock&, std::vector<Touch>) override {}
  void touched_by_other_thread(const Actor&, const std::vector<Touch>&, const Touch&) override {}
  void ordered(StreamEpoch, const StreamClock&) override {}
  void settled(const StreamClock&) override {}
  bool remembers(const StreamClock&, std::uintptr_t, std::uintptr_t) const override { return false; }
};

struct Machine {
  explicit Machine(std::uint64_t seed = 1) : scheduler(seed, &observer) {}

  // Logs its letter when it runs: a capital if it has to keep a footprint.
  Work note(char letter) {
    return {{}, Urgency::normal, false, [this, letter](Step& step) {
              log += step.keep_footprint ? static_cast<char>(letter - 'a' + 'A') : letter;
              return Progress::finished;
            }};
  }
  void give(Stream& stream, char letter) { stream.submit(scheduler, note(letter)); }
  std::string drain() {
    scheduler.wait(device.all);
    return log;
  }

  Forgetful observer;
  Scheduler scheduler;
  std::lock_guard<std::mutex> lock{scheduler.mutex()};
  DeviceQueues device;
  Stream legacy{{StreamName::Type::legacy}, device};
  Stream first{{StreamName::Type::blocking}, device};
  Stream second{{StreamName::Type::blocking}, device};
  Stream loner{{StreamName::Type::non_blocking}, device};
  std::string log;
};

template <class Program>
std::set<std::string> orders_of(Program program) {
  std::set<std::string> orders;
  for (std::uint64_t seed = 1; seed <= 64; ++seed) {
    Machine machine(seed);
    program(machine);
    orders.insert(machine.drain());
  }
  return orders;
}

using Orders = std::set<std::string>;

}  // namespace

TEST_CASE("one stream runs lazily, in order, and without footprints") {
  Machine m;
  m.give(m.first, 'a');
  m.give(m.first, 'b');
  CHECK(m.log.empty());
  CHECK(m.drain() == "ab");
}

TEST_CASE("the legacy stream separates blocking streams, but not non-blocking ones") {
  CHECK(orders_of([](Machine& m) {
          m.give(m.first, 'a');
          m.give(m.legacy, 'b');
          m.give(m.second, 'c');
        }) == Orders{"abc"});
  // The second to run would keep a footprint because the first is remembered.
  CHECK(orders_of([](Machine& m) {
          m.give(m.legacy, 'a');
          m.give(m.loner, 'b');
        }) == Orders{"Ab", "Ba"});
}

TEST_CASE("seed 0 is the order of the calls, and its mirror image the reverse") {
  const bool reversed = GENERATE(false, true);
  Machine m(reversed ? reverse_order_seed : 0);
  m.give(m.first, 'a');
  m.give(m.second, 'b');
  m.give(m.loner, 'c');
  CHECK(m.drain() == (reversed ? "CBa" : "ABc"));
}

TEST_CASE("a graph runs in every order that its edges allow, and no other") {
  CHECK(orders_of([](Machine& m) {
          const auto node = [&](char letter, std::vector<std::size_t> after) {
            const auto submit = [&m, letter](const std::vector<Graph>&, Position& p, const StreamName&) {
              m.scheduler.submit(m.note(letter), p);
            };
            return GraphNode{submit, std::move(after), {}};
          };
          const Graph diamond{{node('d', {1, 2}), node('b', {3}), node('c', {3}), node('a', {})}};
          Position position = m.first.end();
          diamond.submit(position, {});
          m.first.follow(position);
        }) == Orders{"aBcd", "aCbd"});
}

TEST_CASE("a poll fails once and then runs the work") {
  Machine m;
  m.give(m.first, 'a');
  CHECK_FALSE(m.scheduler.poll(m.device.all));
  CHECK(m.log.empty());
  CHECK(m.scheduler.poll(m.device.all));
  CHECK(m.log == "a");
}

TEST_CASE("work that the host runs ahead of keeps a footprint") {
  Machine m;
  m.give(m.first, 'a');
  m.scheduler.host_access({0x1000, 4, abi::access::reads, nullptr});
  CHECK(m.log == "A");
}

TEST_CASE("stalled work waits for other streams, and gives up only when nothing can help it") {
  const bool is_helped = GENERATE(false, true);
  Machine m(0);
  m.first.submit(m.scheduler, {{}, Urgency::normal, true, [&](Step& step) {
                                 if (step.give_up) step.error = 702;
                                 return step.give_up || !m.log.empty() ? Progress::finished
                                                                       : Progress::stalled;
                               }});
  if (is_helped) m.give(m.second, 'a');
  m.scheduler.wait(m.first.end().clock);
  CHECK(m.scheduler.sticky_error() == (is_helped ? 0 : 702));
}

TEST_CASE("streams that follow one another share a timeline") {
  Machine m;
  for (int i = 0; i < 100; ++i) {
    Stream fresh({StreamName::Type::non_blocking}, m.device);
    m.give(fresh, 'a');
    m.drain();
    REQUIRE(fresh.end().timeline == 1);
  }
}

TEST_CASE("a touch buffer keeps exactly the bytes that it was given") {
  Random random(7);
  TouchBuffer buffer;
  std::vector<bool> given(20000);
  for (int i = 0; i < 30000; ++i) {
    const std::size_t at = random.below(given.size());
    given[at] = true;
    buffer.add({at, 1, abi::access::reads, nullptr});
  }
  const std::vector<Touch> touches = buffer.take();
  std::vector<bool> kept(given.size());
  for (const Touch& touch : touches) std::fill_n(kept.begin() + touch.address, touch.size, true);
  CHECK((kept == given));
  CHECK(touches.size() < 15000);
}
