// check_program WARPSAN FILE.cu: runs one test program, and holds the findings against its header comments.
#include <fmt/core.h>

#include <algorithm>

#include "cli/cccl.h"
#include "cli/installation.h"
#include "cli/process.h"
#include "expectation.h"
#include "report/json.h"

namespace warpsan {
namespace {

constexpr int skipped_status = 77;

struct Run {
  Words words;
  int status = 0;
  std::string output, errors;
  Report report;

  void require(bool holds, const std::string& otherwise) const {
    if (!holds)
      throw std::runtime_error(fmt::format("{}\n\n$ {}\n{}{}exit status {}", otherwise, join_words(words),
                                           output, errors, status));
  }
};

class Check {
 public:
  Check(fs::path warpsan, const fs::path& source)
      : warpsan_(std::move(warpsan)), source_(source.filename()), want_(Expectation::read(source)) {
    current_path(source.parent_path());
  }

  [[nodiscard]] bool can_run() const { return !want_.needs_cccl3 || find_cccl(false).is_version_3(); }

  [[nodiscard]] bool lacks_mpi() const { return want_.needs_mpi && !find_on_path("mpicc"); }

  void all() const {
    const bool is_faulty = want_.compile_error || !want_.kinds.empty();
    const bool needs_explore =
        want_.kinds.contains(Kind::order_dependence) || want_.kinds.contains(Kind::float_order);
    std::vector<Words> calls;
    for (unsigned seed = 1; seed <= want_.seeds; ++seed)
      calls.push_back({"run", "--seed", std::to_string(seed), "--engine", seed % 2 == 0 ? "fibers" : "auto"});

    if (want_.compile_error)
      expect_compile_error(run(calls.front()));
    else if (is_faulty)
      for (const Words& call : needs_explore ? std::vector<Words>{{"explore"}} : calls)
        expect_findings(run(call));
    if (is_faulty && !want_.has_fix) return;

    if (needs_explore || want_.explores) calls.push_back({"explore"});
    for (Words& call : calls) {
      if (want_.has_fix) call.emplace_back("-DFIXED");
      expect_clean(run(call));
    }
  }

 private:
  [[nodiscard]] Run run(const Words& call) const {
    const TemporaryFolder work;
    Run result;
    result.words = {warpsan_};
    append(result.words, call);
    append(result.words, {"--json", work / "found.json", source_});
    append(result.words, want_.flags);
    result.status = execute({.words = result.words,
                             .environment = want_.environment,
                             .output = work / "out",
                             .errors = work / "err"});
    result.output = read_file(work / "out").value();
    result.errors = read_file(work / "err").value();
    result.report = read_json(read_file(work / "found.json").value_or("")).value_or(Report());
    return result;
  }

  [[nodiscard]] bool is_marked(const Location& at) const {
    return fs::path(at.file).filename() == source_ && want_.marked_lines.contains(at.line);
  }

  // A race must have both of its accesses right; any other finding, one of its locations.
  [[nodiscard]] bool is_placed(const Finding& finding) const {
    const auto& at = finding.locations;
    if (want_.marked_lines.empty()) return !at.empty();
    if (finding.kind == Kind::data_race || finding.kind == Kind::same_value_race ||
        finding.kind == Kind::volatile_race)
      return at.size() >= 2 && is_marked(at[0]) && is_marked(at[1]);
    return std::ranges::any_of(at, [&](const Location& one) { return is_marked(one); });
  }

  void expect_compile_error(const Run& run) const {
    run.require(run.status == UsageError::status, "it compiled");
    run.require(run.errors.find(*want_.compile_error) != std::string::npos,
                "the error does not say: " + *want_.compile_error);
    for (const std::uint32_t line : want_.marked_lines)
      run.require(run.errors.find(fmt::format("{}:{}:", source_.string(), line)) != std::string::npos,
                  fmt::format("no error names line {}", line));
  }

  void expect_findings(const Run& run) const {
    run.require(run.report.ending == Ending::exited, "it did not run to its end");
    std::set<Kind> found;
    for (const Entry& entry : run.report.entries()) {
      const Kind kind = entry.finding.kind;
      if (want_.kinds.contains(kind) && is_placed(entry.finding))
        found.insert(kind);
      else
        run.require(want_.also.contains(kind) || want_.may_warn.contains(kind),
                    fmt::format("an unexpected {}", name_of(kind)));
    }
    for (const Kind kind : want_.kinds)
      run.require(found.contains(kind), fmt::format("no {} at the marked lines", name_of(kind)));
    for (const std::string& text : want_.says)
      run.require(run.errors.find(text) != std::string::npos, "the report does not say: " + text);
    run.require((run.status == found_error_status) == (run.report.count(Severity::error) > 0),
                "the exit status is wrong");
  }

  void expect_clean(const Run& run) const {
    run.require(run.report.ending == Ending::exited, "it did not run to its end");
    for (const Entry& entry : run.report.entries())
      run.require(want_.may_warn.contains(entry.finding.kind),
                  fmt::format("a false {}", name_of(entry.finding.kind)));
    run.require(run.status == 0, "it failed");
    run.require(run.output == want_.output.value_or("ok\n"), "its output is not the expected one");
  }

  fs::path warpsan_;
  fs::path source_;
  Expectation want_;
};

}  // namespace
}  // namespace warpsan

int main(int argc, char** argv) try {
  using namespace warpsan;
  if (argc != 3) throw UsageError("usage: check_program WARPSAN FILE.cu");
  if (std::freopen("/dev/null", "r", stdin) == nullptr) throw UsageError("cannot open /dev/null");
  const Check check(fs::absolute(argv[1]), fs::absolute(argv[2]));
  if (!check.can_run()) {
    fmt::print("skipped: it needs CCCL 3\n");
    return skipped_status;
  }
  if (check.lacks_mpi()) {
    fmt::print("skipped: it needs MPI\n");
    return skipped_status;
  }
  check.all();
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
