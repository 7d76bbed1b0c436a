#include "model/options.h"

#include <rapidcheck.h>

#include "catch.h"

using namespace warpsan;

namespace {

Options parse(std::string_view line) { return parse_options(split_words(line)).options; }

}  // namespace

TEST_CASE("options and nvcc's flags mix in any order") {
  const auto [options, rest] =
      parse_options(split_words("-arch=sm_60 --seed 7 -I inc a.cu --strict -DN=3 --jobs=2 --use_fast_math"));
  CHECK(options == Options{.seed = 7, .jobs = 2, .strict = true});
  CHECK(rest == Words{"-arch=sm_60", "-I", "inc", "a.cu", "-DN=3", "--use_fast_math"});
}

TEST_CASE("an option takes one value and the last counts") {
  const auto [options, rest] =
      parse_options(split_words("--seed 1 a.cu --seed reverse b.cu --json 'x, y.json' c.cu"));
  CHECK(options.seed == reverse_order_seed);
  CHECK(options.json_file == "x, y.json");
  CHECK(rest == Words{"a.cu", "b.cu", "c.cu"});
}

TEST_CASE("checks add up from left to right") {
  CHECK(parse("--checks none").checks.none());
  CHECK(parse("--checks none --checks default") == Options());
  CHECK(parse("--checks none,data-race").checks.count() == 1);
  const Options options = parse("--checks leak,no-api-error");
  CHECK(options.enabled(Kind::leak));
  CHECK(options.enabled(Kind::data_race));
  CHECK_FALSE(options.enabled(Kind::api_error));
}

TEST_CASE("a block order has ranges in both directions") {
  CHECK(parse("--order 3:9,2-4,8-6").order == BlockOrder{3, {9, 2, 3, 4, 8, 7, 6}});
  CHECK(join_words(replay_words(parse("--seed 0 --order 3:9,2,3,4,8,7"))) == "--seed 0 --order 3:9,2-4,8-7");
}

TEST_CASE("a wrong value is refused with the name of its option") {
  const std::string line =
      GENERATE("--seed -1", "--seed 1x", "--seed 18446744073709551616", "--seed", "--jobs 0", "--timeout 0",
               "--timeout nan", "--checks races", "--checks no-unsupported", "--checks ,", "--schedules 1",
               "--order 3", "--order 0:1,0-2", "--seeded-launches 4:2", "--json -DX", "--ranks 0",
               "--shard 5/4", "--shard 2", "--sarif -DX", "--html -DX", "--suppress -DX", "--kernel ''",
               "--printf 3", "--printf 0:3-1", "--printf 0:1,,2", "--printf 0:1,2,3,4");
  CAPTURE(line);
  CHECK_THROWS_WITH(parse(line), ContainsSubstring(split_words(line).front()));
}

TEST_CASE("options survive being written as words") {
  const Options options =
      parse(GENERATE("", "--checks none,leak --seed reverse", "--checks leak,no-deadlock --strict --quiet",
                     "--timeout 0.25 --jobs 3 --json \"it's a.json\" --trace t --schedules 5",
                     "--order 1:5,0-3 --seeded-launches 2:9", "--ranks 3 --shard 0/4 --seeded-choices 5",
                     "--html 'a page.html' --pictures --profile",
                     "--kernel 'a<1, 2>' --kernel b* --skip-kernel c --suppress a --suppress b --sarif s",
                     "--write-suppressions w --printf 0:0-3 --printf *:1,* --break '3 if a' --gdb '-ex bt'"));
  CHECK(parse(join_words(to_words(options))) == options);
}

TEST_CASE("words survive quoting") {
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  const auto round_trip = [](const Words& words) { RC_ASSERT(split_words(join_words(words)) == words); };
  CHECK(rc::detail::checkTestable(round_trip, rc::detail::TestMetadata(), parameters)
            .is<rc::detail::SuccessResult>());
  CHECK(split_words(R"(a\ b "c\"d" '' e"f g")") == Words{"a b", "c\"d", "", "ef g"});
  CHECK_THROWS_AS(split_words("'open"), UsageError);
}
