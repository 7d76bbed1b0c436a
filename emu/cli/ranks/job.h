// One run of a program on several ranks.
//
// Invariant: when it is over no rank is left, and the report has every finding that any rank had made.
#pragma once

#include "cli/program.h"
#include "report/report.h"

namespace warpsan {

struct JobResult {
  int status = 0;  // The program's own.
  Report report;
  std::string account;  // Lines for stderr, if the job did not end well.
  std::optional<Interrupted> interruption;
};

// The ranks get the environment and the streams of `like`, but only rank 0 reads. If `like` names a file for
// stdout, each rank writes its own: see rank_output_file(). The job keeps its files in `folder`.
JobResult run_job(const Program& program, const Options& options, const Command& like,
                  const fs::path& folder);

fs::path rank_output_file(const fs::path& output, int rank);

// `warpsan run --ranks`. Returns the exit status.
int run_on_ranks(const Invocation& invocation);

}  // namespace warpsan
