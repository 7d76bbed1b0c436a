#include "cli/explore/evidence.h"

#include <deque>

#include "catch.h"
#include "model/words.h"

using namespace warpsan;
using Strength = Evidence::Strength;

namespace {

// Each string is the stdout of one run.
std::optional<Evidence> compare(const Words& one, const Words& other) {
  std::deque<Shown> runs;
  const auto shown = [&](const Words& outputs) {
    std::vector<const Shown*> all;
    for (const std::string& output : outputs) all.push_back(&runs.emplace_back(Shown{{"stdout", output}}));
    return all;
  };
  return find_evidence(shown(one), shown(other));
}

}  // namespace

TEST_CASE("a word that varies under one schedule is no evidence") {
  CHECK_FALSE(compare({"at 0x10 ok", "at 0x20 ok"}, {"at 0x30 ok", "at 0x30 ok"}));
  CHECK_FALSE(compare({"at 0x10 ok", "at 0x10 ok"}, {"at 0x30 ok", "at 0x40 ok"}));
  CHECK_FALSE(compare({"a\n", "a\nretry\n"}, {"a\nretry\n"}));
  const Evidence found = compare({"x\nat 0x10 ok", "x\nat 0x20 ok"}, {"x\nat 0x30 wrong"}).value();
  CHECK(found.strength == Strength::word);
  CHECK(found.position.line == 1);
  CHECK(found.position.word == 2);
}

TEST_CASE("a time or a rate is no evidence even where it repeats") {
  const std::string form = GENERATE("seconds=# ok", "took # ms", "#ms", "# s", "# GB/s", "Kernel time: #",
                                    "kernelTime = #", "elapsed_time (ms): #", "# (msec)", "GFLOPS: #");
  const auto with = [&](const char* number) { return std::string(form).replace(form.find('#'), 1, number); };
  CAPTURE(form);
  CHECK_FALSE(compare({with("0.1"), with("0.1")}, {with("0.2"), with("0.2")}));
}

TEST_CASE("a result beside a time is evidence") {
  const std::string form =
      GENERATE("time=0.5 sum=#", "sum=# time=0.5", "sum # seconds=1", "hit # times", "sums: #", "s = #");
  const auto with = [&](const char* number) { return std::string(form).replace(form.find('#'), 1, number); };
  CAPTURE(form);
  CHECK(compare({with("1")}, {with("2")}).value().strength == Strength::number);
}

TEST_CASE("lines that only change places are the weakest evidence") {
  CHECK(compare({"left\nright\n"}, {"right\nleft\n"}).value().strength == Strength::line_order);
  CHECK(compare({"left\nright\n1\n"}, {"right\nleft\n2\n"}).value().position.line == 2);
  CHECK_FALSE(compare({" 9.5 x"}, {"9.5  x"}));
}

TEST_CASE("the exit status and a missing file are strong evidence") {
  const Shown zero{{exit_status_channel, "0"}}, one{{exit_status_channel, "1"}},
      file{{exit_status_channel, "0"}, {"the file a", ""}};
  CHECK(find_evidence({&zero}, {&one}).value().strength == Strength::word);
  const Position missing = find_evidence({&zero}, {&file}).value().position;
  CHECK(describe(missing) == "line 1 of the file a");
  CHECK(quote_at(zero, missing) == "(no such file)");
}
