// The reports of the ranks of an MPI job, as one.
#pragma once

#include <filesystem>
#include <vector>

#include "report/report.h"

namespace warpsan {

// Each finding names the ranks that saw it. The job has exited only if they all have.
Report merge_ranks(const std::vector<Report>& ranks);

// Where a rank keeps its own report, in the job's folder.
std::filesystem::path rank_report_file(const std::filesystem::path& folder, int rank);

// That of a rank which has written none is empty, and still running.
std::vector<Report> read_rank_reports(const std::filesystem::path& folder, int ranks);

}  // namespace warpsan
