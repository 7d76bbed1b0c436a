// The one report of an MPI job that the user's own mpirun has started.
//
// No process outlives the ranks to merge their reports, and any rank may be killed. So each keeps its own in
// a folder that all share, and whichever has news merges them and writes the report files, under a lock.
#pragma once

#include <string>

#include "report/report_files.h"
#include "report/text.h"
#include "runtime/session/job_member.h"

namespace warpsan {

class Job {
 public:
  struct News {
    std::string text;  // Findings that no rank has printed, and at the very end the summary.
    bool is_saved = true;
    int status = 0;  // That replaces the program's own, or 0.
  };

  explicit Job(JobMember member) : member_(std::move(member)) {}

  News update(const Report& own, const ReportFiles& files, const TextStyle& style) const;

  // For a rank that is about to end with this status. mpirun's own, after a rank dies, is that of a killed
  // one.
  void end_others(int status) const;

 private:
  JobMember member_;
};

}  // namespace warpsan
