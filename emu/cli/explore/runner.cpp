#include "cli/explore/runner.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "cli/installation.h"
#include "cli/ranks/job.h"
#include "cli/sandbox/overlay.h"
#include "report/json.h"

namespace warpsan {
namespace {

constexpr const char* sandbox_library = "libwarpsan_sandbox.so";

Shown read_shown(const fs::path& folder, int status, unsigned ranks) {
  Shown shown{{exit_status_channel, std::to_string(status)},
              {"stdout", read_file(folder / "stdout").value_or("")}};
  // How the ranks' lines interleave is no part of the result.
  for (int rank = 0; std::cmp_less(rank, ranks); ++rank)
    shown[fmt::format("rank {}'s stdout", rank)] =
        read_file(rank_output_file(folder / "stdout", rank)).value_or("");
  const fs::path written = folder / overlay::written;
  std::error_code none_written;
  for (const fs::directory_entry& file : fs::recursive_directory_iterator(written, none_written)) {
    if (!is_regular_file(file.symlink_status())) continue;
    const fs::path real = "/" / file.path().lexically_relative(written);
    const fs::path near = real.lexically_relative(fs::current_path());
    shown["the file " + (near.native().starts_with("..") ? real : near).string()] =
        read_file(file).value_or("");
  }
  return shown;
}

}  // namespace

Runner::Runner(const Program& program, const Words& arguments, SharedInput& input, unsigned cores,
               Report& findings)
    : program_(program), input_(input), cores_(cores), findings_(findings) {
  // LD_PRELOAD has no way to quote a path, and the loader goes on without a library that it cannot find.
  if (scratch_.path().native().find_first_of(" :") != std::string::npos)
    throw UsageError("'warpsan explore' needs a TMPDIR without a space or a colon in its path");
  create_symlink(canonical(installation().libraries / sandbox_library), scratch_ / sandbox_library);
  save_pipes_in(arguments, scratch_.path());
}

void Runner::run_one(Outcome& outcome, unsigned jobs, Tracing tracing, Isolation isolation) {
  const TemporaryFolder folder(canonical(scratch_.path()));
  Options options = outcome.schedule.for_part();
  options.jobs = jobs;
  options.strict = false;
  options.json_file = folder / "report.json";
  options.trace_file = tracing == Tracing::on ? folder / "trace" : "";

  const SharedInput::Feed feed(input_);
  Command command = options.ranks == 0 ? program_.command(options) : Command();
  command.input = feed.descriptor();
  if (isolation == Isolation::sandbox) {
    command.output = folder / "stdout";
    command.errors = "/dev/null";
    command.silenced = outputs_;
    append(command.environment, {fmt::format("LD_PRELOAD={} {}", (scratch_ / sandbox_library).string(),
                                             environment("LD_PRELOAD").value_or("")),
                                 "WARPSAN_SANDBOX=" + folder.path().string(),
                                 fmt::format("WARPSAN_SANDBOX_TIME={}", start_time_)});
  }
  const auto read_report = [&] {
    outcome.report = read_json(read_file(options.json_file).value_or("")).value_or(Report());
  };
  if (options.ranks != 0) {
    JobResult job = run_job(program_, options, command, folder.path());
    outcome.status = job.status;
    outcome.report = std::move(job.report);
    if (job.interruption) throw Interrupted(*job.interruption);
    if (isolation == Isolation::none) fmt::print(stderr, "{}", job.account);
  } else {
    try {
      outcome.status = execute(command);
    } catch (const Interrupted&) {
      read_report();
      throw;
    }
    read_report();
  }
  outcome.shown = read_shown(folder.path(), outcome.status, options.ranks);
  const std::string trace = read_file(options.trace_file).value_or("");
  outcome.trace = read_trace(trace);
  outcome.choices = read_choices(trace);
}

std::vector<Outcome> Runner::run_all(const std::vector<Options>& schedules, Tracing tracing,
                                     Isolation isolation) {
  std::vector<Outcome> outcomes(schedules.size());
  const auto merge_findings = [&] {
    for (const Outcome& outcome : outcomes)
      for (const auto* list : {&outcome.report.entries(), &outcome.report.suppressed()})
        for (Entry entry : *list) {
          entry.replays = {program_.replay_line(outcome.schedule)};
          findings_.merge(std::move(entry));
        }
  };
  try {
    run_in_parallel(schedules.size(), cores_, [&](std::size_t i) {
      outcomes[i].schedule = schedules[i];
      run_one(outcomes[i], std::max<unsigned>(1, cores_ / schedules.size()), tracing, isolation);
    });
  } catch (const Interrupted&) {
    merge_findings();
    throw;
  }
  merge_findings();
  return outcomes;
}

std::vector<Outcome> Runner::run(const std::vector<Options>& schedules, Tracing tracing) {
  return run_all(schedules, tracing, Isolation::sandbox);
}

Outcome Runner::run_in_the_open(const Options& schedule) {
  return run_all({schedule}, Tracing::off, Isolation::none).front();
}

}  // namespace warpsan
