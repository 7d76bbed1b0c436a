// What a team needs around the findings: SARIF, suppressions, filters, annotations, help.
#include <nlohmann/json.hpp>

#include "workspace.h"

using namespace warpsan;
using nlohmann::json;

TEST_CASE_METHOD(Workspace, "a team can choose and publish findings") {
  write("my src/a.cu", read_file(SOURCE_DIR "/tests/unit/command/annotated.cu").value());
  REQUIRE(shell("warpsan cc 'my src/a.cu' -o app").status == 0);
  const auto run = [&](const std::string& options, const std::string& which) {
    return shell("warpsan run --json found.json " + options + " ./app -- " + which);
  };
  const auto kernels = [&] {
    Words names;
    const Report found = report();
    for (const Entry& entry : found.entries()) names.push_back(entry.finding.kernel);
    return names;
  };

  INFO("reports have call stacks and readable names");
  CHECK_THAT(run("--sarif found.sarif", "races").err,
             ContainsSubstring("|   in ops::store<int, 4>\n") &&
                 ContainsSubstring("called from left at my src/a.cu:15:") &&
                 ContainsSubstring("called from both<int> at my src/a.cu:21:"));
  CHECK(kernels() == Words{"both<int>", "plain"});
  CHECK(report().entries().at(0).finding.locations.at(0).callers.at(1).function == "both<int>");

  const json log = json::parse(read("found.sarif").value());
  const json& results = log.at("runs").at(0).at("results");
  CHECK(log.at("version") == "2.1.0");
  CHECK(log.at("/runs/0/invocations/0/executionSuccessful"_json_pointer) == true);
  REQUIRE(results.size() == 2);
  CHECK(log.at("/runs/0/tool/driver/rules"_json_pointer).at(results[0].at("ruleIndex").get<int>()).at("id") ==
        "data-race");
  CHECK(results[0].at("level") == "error");
  CHECK(results[0].at("/locations/0/physicalLocation"_json_pointer) == R"({
    "artifactLocation": {"uri": "my%20src/a.cu", "uriBaseId": "SRCROOT"}, "region": {"startLine": 11, "startColumn": 17}})"_json);
  CHECK(results[0].at("relatedLocations").size() == 1);
  CHECK(results[0].at("/stacks/0/frames"_json_pointer).size() == 3);
  run("", "lambda");
  CHECK(kernels() == Words{"apply<main::lambda>"});

  INFO("a rule leaves out only what it names");
  for (const auto& [rule, left] :
       std::vector<std::pair<std::string, Words>>{{"kind=data-race", {}},
                                                  {"kernel=both", {"plain"}},
                                                  {"kernel='both<float>'", {"both<int>", "plain"}},
                                                  {"file=a.cu function=st*", {"plain"}},
                                                  {"file='my src/*.cu' kind=leak", {"both<int>", "plain"}},
                                                  {"function=left", {"both<int>", "plain"}}}) {
    write("rules", "\xEF\xBB\xBF# It's known.\r\nversion 1\r\n" + rule + "  # why\r\n");
    CHECK(run("--suppress rules", "races").status == (left.empty() ? 0 : 66));
    CHECK(kernels() == left);
  }
  CHECK(report().entries().at(0).finding.locations.at(0).callers.at(0).function == "right");
  CHECK(report().suppressed().at(0).suppressed_by == "rules:3");

  INFO("written rules are added once, and cover today's findings under every way to run");
  write("rules", "kind=leak");
  CHECK(run("--write-suppressions rules", "races").status == 66);
  const std::string written = read("rules").value();
  CHECK_THAT(written,
             ContainsSubstring("\nkind=data-race kernel=both file='my src/a.cu' function=ops::store\n"));
  shell("warpsan explore --schedules 2 --write-suppressions rules ./app -- races");
  CHECK(read("rules") == written);
  for (const std::string line : {"WARPSAN_OPTIONS='--suppress rules --sarif s' ./app races",
                                 "warpsan explore --schedules 2 --suppress rules --sarif s ./app -- races"}) {
    const Reply reply = shell(line);
    CHECK(reply.err.starts_with(
        "warpsan: note: rules:1: unused suppression: kind=leak\nwarpsan: no findings, 2 suppressed"));
    CHECK(reply.status == 0);
    CHECK(json::parse(read("s").value()).at("/runs/0/results"_json_pointer).empty());
  }

  INFO("the kernel filter says what it left out, and never hides a failed launch");
  CHECK_THAT(run("--kernel 'pl*' --kernel typo", "races").err,
             ContainsSubstring("1 of 2 kernels") && ContainsSubstring("--kernel typo matches no kernel"));
  CHECK(kernels() == Words{"plain"});
  shell("warpsan explore --schedules 2 --skip-kernel plain --json found.json ./app -- races");
  CHECK(kernels() == Words{"both<int>"});
  CHECK(run("--skip-kernel fill", "beyond").status == 66);
  CHECK(run("--seed 0 --printf 1,*:2-3 --printf 0:0", "talk").out == "0,0:0 1,0:2 1,0:3 1,1:2 1,1:3 ");

  INFO("annotations");
  CHECK(run("--strict", "deliberate").status == 0);
  CHECK_THAT(run("", "undeclared").err,
             ContainsSubstring("a.cu:35:") && ContainsSubstring("warpsan: 1 error\n"));
  CHECK(run("--strict", "pool").status == 0);
  CHECK_THAT(run("", "pool-overrun").err,
             ContainsSubstring("(byte 40 of a 40-byte piece of a pool) is out of bounds"));
  CHECK_THAT(run("", "pool-stale").err,
             ContainsSubstring("[use-after-free]") && ContainsSubstring("^ freed here"));
  CHECK_THAT(run("", "pool-race").err, ContainsSubstring("[data-race]"));
  write("other.c",
        "#include <warpsan/annotations.h>\nint main(int n, char** p) {\n"
        "  WARPSAN_POOL_ALLOC(p, n); WARPSAN_POOL_FREE(p); return WARPSAN_DELIBERATE_RACE(n + 2); }\n");
  CHECK(shell("g++ -Wall -Werror -I\"$SOURCE/emu/include\" other.c && ./a.out").status == 3);

  INFO("a million racing threads give one finding");
  CHECK(run("", "million").status == 66);
  CHECK(kernels() == Words{"plain"});
  CHECK(report().entries().at(0).finding.count >= 1'000'000);

  INFO("bad input fails before the program runs, and costs no file");
  for (const auto& [text, named] : std::vector<std::pair<std::string, std::string>>{
           {"\nkind=race\n", "rules:2: unknown kind 'race'"},
           {"# a\n\nkernel a\n", "rules:3: expected kind="},
           {"file='a\n", "rules:1: a quote is not closed"},
           {"kernel=\n", "rules:1: kernel= has no value"},
           {"kind=leak kind=deadlock\n", "rules:1: kind= is given twice"},
           {"kind=unsupported\n", "rules:1: 'unsupported' cannot be suppressed"},
           {"version 2\n", "rules:1: this release"}}) {
    write("rules", text);
    for (const std::string line :
         {"WARPSAN_OPTIONS='--suppress rules' ./app talk", "warpsan explore --suppress rules ./app -- talk",
          "warpsan run --write-suppressions rules ./app -- talk"}) {
      const Reply reply = shell(line);
      CHECK_THAT(reply.err, ContainsSubstring(named));
      CHECK((reply.status == 2 && reply.out.empty() && read("rules") == text));
    }
  }
  write("rules", "kind=leak\n");
  for (const std::string options :
       {"--sarif no/folder", "--write-suppressions no/folder", "--suppress missing", "--suppress .",
        "--suppress rules --sarif ./rules"}) {
    const Reply reply = shell("WARPSAN_OPTIONS='" + options + "' ./app talk");
    CHECK_THAT(reply.err, ContainsSubstring(split_words(options).back()));
    CHECK((reply.status == 2 && reply.out.empty() && read("rules")));
  }

  INFO("NO_COLOR");
  CHECK_THAT(shell("NO_COLOR= TERM=xterm script -qec './app lambda' /dev/null").out,
             ContainsSubstring("\033[1;31m"));
  CHECK_THAT(shell("NO_COLOR=1 TERM=xterm script -qec './app lambda' /dev/null").out,
             ContainsSubstring("[data-race]") && !ContainsSubstring("\033["));
}

TEST_CASE_METHOD(Workspace, "the command explains and completes itself") {
  CHECK_THAT(shell("warpsan debug --help").out,
             ContainsSubstring("examples:\n  warpsan debug") && ContainsSubstring("--break WHERE"));
  for (std::size_t i = 0; i < kind_count; ++i) {
    const std::string name(name_of(static_cast<Kind>(i)));
    CHECK(shell("warpsan explain " + name).out.starts_with(name + " ("));
  }
  CHECK(shell("warpsan explain race").status == 2);

  const auto completed = [&](const std::string& line) {
    return shell("source <(warpsan completion bash); COMP_LINE=" + join_words({line}) +
                 "; COMP_POINT=${#COMP_LINE}; _warpsan; echo \"${COMPREPLY[*]}\"")
        .out;
  };
  CHECK(completed("warpsan expl") == "explore explain\n");
  CHECK(completed("warpsan explain dea") == "deadlock\n");
  CHECK(completed("warpsan run a.cu --sar") == "--sarif\n");
  CHECK(completed("warpsan run --checks leak,no-dea") == "leak,no-deadlock\n");
  CHECK(completed("warpsan run -arch=sm_9") == "sm_90\n");
  CHECK(completed("warpsan run ") == "\n");
}
