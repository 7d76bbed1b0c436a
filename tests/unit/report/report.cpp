#include "report/report.h"

#include <unistd.h>

#include <fstream>

#include "catch.h"
#include "report/json.h"
#include "report/text.h"

using namespace warpsan;

namespace {

Entry race(std::uint32_t first_line, std::uint32_t second_line, Kind kind = Kind::data_race) {
  return {{.kind = kind,
           .message = "read races with a write",
           .kernel = "k",
           .count = 4,
           .locations = {{"a.cu", first_line, 3, "read", "read by thread 0"},
                         {"a.cu", second_line, 3, "write", ""}},
           .context = "k<<<1, 64>>>",
           .why = "no barrier\nat all"},
          {"warpsan run --seed 7 a.cu"}};
}

std::string render_with_source(const Entry& entry, const std::string& source, bool colour = false) {
  const auto folder = std::filesystem::temp_directory_path() / ("warpsan-text-" + std::to_string(getpid()));
  create_directory(folder);
  std::ofstream(folder / "a.cu") << source;
  std::string text = render_text(entry, Severity::error, {colour, folder});
  remove_all(folder);
  return text;
}

}  // namespace

TEST_CASE("one cause is one entry whichever access came first") {
  Report report;
  CHECK(report.add(race(1, 2)));
  CHECK_FALSE(report.add(race(2, 1)));
  CHECK(report.add(race(1, 3)));
  CHECK(report.add(race(1, 2, Kind::volatile_race)));
  CHECK(report.entries().front().finding.count == 8);
  CHECK_FALSE(report.merge(race(1, 2)));
  CHECK(report.entries().front().finding.count == 8);
  CHECK(report.add({{.kind = Kind::unsupported, .message = "one"}}));
  CHECK(report.add({{.kind = Kind::unsupported, .message = "another"}}));
}

TEST_CASE("only errors change the exit status") {
  Report report;
  report.add(race(1, 2, Kind::volatile_race));
  CHECK(report.exit_status(3) == 3);
  report.strict = true;
  CHECK(report.exit_status(3) == 66);
}

TEST_CASE("the summary tells a clean run from an unfinished one") {
  Report report;
  CHECK(render_summary(report, {}) == "warpsan: no findings so far; the program did not finish\n");
  report.ending = Ending::exited;
  report.add(race(1, 2));
  report.add(race(1, 3));
  report.add(race(1, 2, Kind::volatile_race));
  CHECK(render_summary(report, {}) == "warpsan: 2 errors, 1 warning\n");
}

TEST_CASE("text shows both source lines with carets") {
  CHECK(render_with_source(race(10, 1), "  a = 1;\r\n\n\n\n\n\n\n\n\n\t b = a;\r\n") ==
        "a.cu:10:3: error: read races with a write [data-race]\n"
        "  10 | \t b = a;\n"
        "     | \t ^ read by thread 0\n"
        "   1 |   a = 1;\n"
        "     |   ^ write\n"
        "  in:     k<<<1, 64>>>\n"
        "  why:    no barrier\n"
        "          at all\n"
        "  seen:   4 times\n"
        "  replay: warpsan run --seed 7 a.cu\n");
}

TEST_CASE("text survives odd and missing source") {
  CHECK_THAT(render_with_source(race(1, 1), "\xC3\xA9x // \xCF\xF0\033\n"),
             ContainsSubstring("  1 | \xC3\xA9x // ???\n    |  ^ read by thread 0\n    |  ^ write\n"));
  CHECK_THAT(render_with_source(race(1, 7), "abc\n"), ContainsSubstring("  a.cu:7:3: write\n"));
  CHECK(render_with_source(race(1, 1), std::string(100'000, 'x')).size() < 1000);
  CHECK_THAT(render_with_source(race(1, 1), "abc\n", true), ContainsSubstring("\033[1;31merror:"));
}

TEST_CASE("JSON holds everything that the text shows") {
  Report report;
  report.seed = UINT64_MAX;
  report.ending = Ending::timed_out;
  report.add(race(9, 5));
  const std::optional<Report> read = read_json(render_json(report));
  REQUIRE(read);
  CHECK(read->seed == UINT64_MAX);
  CHECK(read->ending == Ending::timed_out);
  CHECK(render_text(read->entries().at(0), Severity::error, {}) ==
        render_text(race(9, 5), Severity::error, {}));
  CHECK_FALSE(read_json(render_json(report).substr(0, 100)));
}

TEST_CASE("JSON stays valid when a name is not UTF-8") {
  Report report;
  report.add({{.kind = Kind::assertion, .message = "\xCF\xF0 \"quoted\""}});
  CHECK_THAT(read_json(render_json(report)).value().entries().at(0).finding.message,
             ContainsSubstring("\"quoted\""));
}
