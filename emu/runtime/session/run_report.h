// The report of this process as it grows: findings are filtered, printed, saved to the report files or merged
// into those of an MPI job, and summed up at the end.
//
// Any thread may call any member.
#pragma once

#include <unistd.h>

#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "model/options.h"
#include "report/report_files.h"
#include "report/source/statements.h"
#include "report/suppressions.h"
#include "report/text.h"
#include "runtime/session/child_reports.h"
#include "runtime/session/job.h"
#include "runtime/session/terminal.h"

namespace warpsan {

class RunReport final : public FindingSink {
 public:
  // It changes the seed of `options` while findings are held.
  explicit RunReport(Options& options);

  // session.h and job_member.h say what these mean.
  void report(Finding finding) override;
  bool suppresses(const Finding& finding) override { return suppressions_.covers(finding); }
  void hold(std::uint64_t seed);
  Report take_held();
  void count(const Report& found, bool prints);
  void note(std::string text);
  void add_to_profile(const std::string& kernel, const KernelProfile& launch);
  void join_job(JobMember member);

  [[nodiscard]] bool is_on_terminal() const { return on_terminal_; }
  void show_progress(const std::string& line);

  // A forked child prints its findings and passes them on, but has no summary and writes no files.
  [[nodiscard]] bool is_forked_child() const { return getpid() != process_; }
  [[nodiscard]] bool is_failed_child() const { return getpid() == failed_child_; }

  // From now on, a thread that tries to conclude with another ending waits for ever.
  void set_cut_short(Ending ending);
  // Prints `account`, and the first time also the summary. Returns the exit status that replaces the
  // program's own, or 0.
  int conclude(Ending ending, const std::string& account);

 private:
  struct Held {
    Report findings{};
    std::uint64_t outer_seed;
  };

  // These need the lock.
  void take(Entry fresh, bool prints);
  [[nodiscard]] bool is_in_job() const { return job_ && !is_forked_child(); }
  int update_job();
  void save();
  [[nodiscard]] std::string replay_line(const Options& chosen) const;

  Options& options_;
  Suppressions suppressions_{options_.suppression_files};
  const ChildReports children_;
  const ReportFiles files_{children_.has_roots_options() ? Options() : options_};
  const TextStyle style_ = TextStyle::for_stderr();
  const bool on_terminal_ = stderr_is_terminal() && !options_.quiet;
  const std::string operands_;
  std::string replay_ = replay_line(options_);
  const pid_t process_ = getpid();

  std::mutex mutex_;
  Terminal terminal_;
  source::Sources sources_{style_.source_folder};
  Report report_;
  std::vector<Held> held_;  // The innermost is last.
  std::optional<Ending> cut_short_;
  std::optional<Job> job_;
  int job_status_ = 0;
  bool saved_ = true;
  pid_t failed_child_ = 0;
};

}  // namespace warpsan
