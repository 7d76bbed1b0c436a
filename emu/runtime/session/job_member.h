// This process as one rank of an MPI job that the user's own mpirun has started. The session defines these.
#pragma once

#include <string>

namespace warpsan {

struct JobMember {
  std::string folder;  // Which all ranks share.
  int rank = 0;
  int ranks = 1;
  bool (*is_finalized)() = nullptr;
  void (*abort)(int status) = nullptr;  // Ends all ranks.
};

// From now on its findings are part of the job's report.
void join_job(JobMember member);

// Ends the report now, for a process that is about to be killed.
void end_report();

}  // namespace warpsan
