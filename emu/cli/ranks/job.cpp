#include "cli/ranks/job.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <future>

#include "cli/installation.h"
#include "cli/ranks/link.h"
#include "model/job_folder.h"
#include "report/profile_table.h"
#include "report/ranks.h"
#include "report/report_files.h"
#include "report/text.h"

namespace warpsan {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

constexpr int milliseconds_between_looks = 10;
// After a rank has died the others may reach their next wait, and leave from there. Then they are asked to.
constexpr auto time_to_reach_a_wait = 2s;
constexpr auto time_to_obey = 8s;

fs::path trace_file(const fs::path& folder, int rank) { return folder / fmt::format("{}.trace", rank); }

// Each line of a rank's trace is an object, and gains the rank.
std::string merge_traces(const fs::path& folder, int ranks) {
  std::string merged;
  for (int rank = 0; rank < ranks; ++rank)
    for (const std::string& line : split_at(read_file(trace_file(folder, rank)).value_or(""), '\n'))
      merged += fmt::format("{{\"rank\":{},{}\n", rank, line.substr(1));
  return merged;
}

class Job {
 public:
  Job(int size, const Command& like, fs::path folder)
      : like_(like), folder_(std::move(folder)), ranks_(size), listener_(listen_in(folder_)) {}

  // Returns when every rank has ended, or mpirun has.
  void supervise(const std::future<int>& mpirun) {
    const auto has_ended = [](const Rank& rank) { return rank.has_ended; };
    while (!std::ranges::all_of(ranks_, has_ended) && mpirun.wait_for(0s) != std::future_status::ready) {
      listen();
      try {
        throw_if_interrupted();
      } catch (const Interrupted& interrupted) {
        if (!std::exchange(interruption_, interrupted)) signal_all(SIGTERM);
      }
      end_if_doomed();
    }
    listen();
  }

  // Lets the supervisors go.
  void hang_up() {
    listener_ = Descriptor();
    for (Rank& rank : ranks_) rank.socket = Descriptor();
  }

  [[nodiscard]] JobResult result(int mpirun_status, const std::string& mpirun_log) const {
    const std::vector<Report> reports = read_rank_reports(folder_, static_cast<int>(ranks_.size()));
    JobResult result{0, merge_ranks(reports), "", interruption_};
    const auto failed =
        std::ranges::find_if(ranks_, [](const Rank& rank) { return rank.status.value_or(0) != 0; });
    if (failed != ranks_.end()) result.status = *failed->status;
    Ending& ending = result.report.ending;
    const bool has_errors = result.report.count(Severity::error) > 0;
    if (interruption_) {
      ending = Ending::interrupted;
    } else if (std::ranges::any_of(ranks_, [](const Rank& rank) { return !rank.status; })) {
      if (std::ranges::none_of(ranks_, &Rank::has_started))
        throw UsageError(fmt::format("mpirun could not start the ranks, and said:\n{}", mpirun_log));
      result.status = mpirun_status != 0 ? mpirun_status : EXIT_FAILURE;
      result.account = mpirun_log + "warpsan: MPI ended the job\n";
      ending = Ending::crashed;
    } else if (first_dead_ && (has_signalled_ || is_present(folder_ / job_folder::cut))) {
      const int status = *ranks_[*first_dead_].status;
      result.status = status != 0 ? status : EXIT_FAILURE;
      ending = reports[*first_dead_].ending;
      if (ending == Ending::exited && !has_errors) ending = Ending::crashed;
      if (ending != Ending::timed_out && (ending != Ending::exited || status != found_error_status))
        result.account = fmt::format(
            "{}warpsan: rank {} ended with status {} before MPI_Finalize, so the other ranks were ended\n",
            mpirun_log, *first_dead_, status);
    }
    if (ending == Ending::running) ending = Ending::crashed;
    return result;
  }

 private:
  struct Rank {
    Descriptor socket;
    bool has_started = false;
    bool has_ended = false;
    std::optional<int> status;  // Empty if its supervisor was killed.
  };

  void listen() {
    std::vector<pollfd> watched;
    for (const Rank& rank : ranks_) watched.push_back({rank.has_ended ? -1 : rank.socket.get(), POLLIN, 0});
    watched.push_back({listener_.get(), POLLIN, 0});
    if (poll(watched.data(), watched.size(), milliseconds_between_looks) <= 0) return;
    for (int i = 0; std::cmp_less(i, ranks_.size()); ++i) {
      if (watched[i].revents == 0) continue;
      ranks_[i].status = receive_number(ranks_[i].socket);
      ranks_[i].has_ended = true;
      if (!first_dead_ && !is_present(folder_ / job_folder::finalized(i))) first_dead_ = i;
    }
    if (watched.back().revents != 0)
      admit(Descriptor(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC)));
  }

  void admit(Descriptor socket) {
    const std::optional<int> number = receive_number(socket);
    if (!number) return;
    const auto open_file = [](const fs::path& file) {
      return Descriptor(file.empty() ? -1
                                     : open(file.c_str(), O_RDWR | O_CREAT | O_APPEND | O_CLOEXEC, 0666));
    };
    const Descriptor nothing = open_file("/dev/null"), errors = open_file(like_.errors),
                     output = open_file(like_.output.empty() ? "" : rank_output_file(like_.output, *number));
    const Streams streams{*number == 0 ? like_.input : nothing.get(),
                          like_.output.empty() ? STDOUT_FILENO : output.get(),
                          like_.errors.empty() ? STDERR_FILENO : errors.get()};
    send_number(socket, 0, &streams);
    Rank& rank = ranks_.at(*number);
    rank.socket = std::move(socket);
    rank.has_started = true;
  }

  // Ranks that never call MPI_Init do not need one another.
  void end_if_doomed() {
    if (!doomed_at_ && (interruption_ || (first_dead_ && is_present(folder_ / job_folder::joined)))) {
      doomed_at_ = Clock::now();
      if (!interruption_) write_file(folder_ / job_folder::over, "");
    }
    if (!doomed_at_) return;
    if (Clock::now() > *doomed_at_ + time_to_reach_a_wait + time_to_obey)
      signal_all(SIGKILL);
    else if (Clock::now() > *doomed_at_ + time_to_reach_a_wait && !has_signalled_)
      signal_all(SIGTERM);
  }

  void signal_all(int signal) {
    for (const Rank& rank : ranks_) {
      if (!rank.has_started || rank.has_ended) continue;
      send_number(rank.socket, signal);
      has_signalled_ = true;
    }
  }

  const Command& like_;
  const fs::path folder_;
  std::vector<Rank> ranks_;
  Descriptor listener_;
  std::optional<int> first_dead_;  // The first to end without MPI_Finalize.
  std::optional<Clock::time_point> doomed_at_;
  std::optional<Interrupted> interruption_;
  bool has_signalled_ = false;
};

void write_commands(const Program& program, const Options& options, const Command& like,
                    const fs::path& folder) {
  Options own = options.for_part();
  own.jobs = std::max(1U, (options.jobs != 0 ? options.jobs : available_cores()) / options.ranks);
  for (int rank = 0; std::cmp_less(rank, options.ranks); ++rank) {
    own.json_file = rank_report_file(folder, rank);
    if (!options.trace_file.empty()) own.trace_file = trace_file(folder, rank);
    Command command = program.command(own);
    append(command.environment, like.environment);
    command.environment.push_back(fmt::format("{}={}", job_folder::variable, folder.string()));
    write_file(command_file(folder, rank),
               join_words({command.program, join_words(command.words), join_words(command.environment)}));
  }
}

}  // namespace

fs::path rank_output_file(const fs::path& output, int rank) {
  return fmt::format("{}.{}", output.string(), rank);
}

JobResult run_job(const Program& program, const Options& options, const Command& like,
                  const fs::path& folder) {
  if (rank_from_mpirun())
    throw UsageError("--ranks starts mpirun itself; under your own mpirun, leave it out");
  const int ranks = static_cast<int>(options.ranks);
  write_commands(program, options, like, folder);
  const Descriptor nothing(open("/dev/null", O_RDONLY | O_CLOEXEC));
  Command mpirun =
      program.mpi().mpirun(options.ranks, {installation().command, "supervise-rank", folder}, folder);
  mpirun.input = nothing.get();
  mpirun.output = "/dev/null";
  mpirun.errors = folder / "mpirun.log";

  // If anything is thrown, the job hangs up before the future waits for mpirun.
  std::future<int> launcher;
  Job job(ranks, like, folder);
  launcher = std::async(std::launch::async, [&] {
    try {
      return execute(mpirun);
    } catch (const Interrupted& interrupted) {
      return 128 + interrupted.signal;
    }
  });
  job.supervise(launcher);
  // From here on, mpirun would complain of ranks that ended without MPI_Finalize.
  const std::string log = read_file(mpirun.errors).value_or("");
  job.hang_up();
  const int mpirun_status = launcher.get();
  if (!options.trace_file.empty()) write_file(options.trace_file, merge_traces(folder, ranks));
  return job.result(mpirun_status, log);
}

int run_on_ranks(const Invocation& invocation) {
  const Options& options = invocation.options;
  const ReportFiles files(options);
  const Program program(invocation);
  Report unfinished;
  unfinished.seed = options.seed;
  if (!files.write(unfinished)) return UsageError::status;

  const TemporaryFolder folder;
  JobResult job = run_job(program, options, {}, canonical(folder.path()));
  Report& report = job.report;
  report.seed = options.seed;
  report.strict = options.strict;
  const bool has_news = !report.entries().empty() || !report.suppressed().empty() || !report.notes.empty();
  const TextStyle style = TextStyle::for_stderr();
  std::string text;
  for (const Entry& entry : report.entries())
    text += render_text(entry, report.severity(entry), style) + "\n";
  if (report.profile) text += render_profile(*report.profile, style.source_folder);
  if (has_news || report.ending != Ending::exited || stderr_is_terminal())
    text += render_summary(report, style,
                           fmt::format(" on {} rank{}", options.ranks, options.ranks == 1 ? "" : "s"));
  fmt::print(stderr, "{}{}", job.account, options.quiet ? "" : text);
  const int status = report.exit_status(files.write(report) ? job.status : UsageError::status);
  if (job.interruption && status != found_error_status) throw Interrupted(*job.interruption);
  return status;
}

}  // namespace warpsan
