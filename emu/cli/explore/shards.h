// An exploration in parts, and how they add up.
//
// Invariant: each shard takes a run of neighbouring schedules and compares them with index order. So merging
// the shards in their order meets everything in the order in which one process would.
#pragma once

#include <vector>

#include "model/options.h"
#include "report/report_files.h"

namespace warpsan {

// Index order, then the shard's part of the rest of `all`.
std::vector<Options> schedules_of(const Shard& shard, const std::vector<Options>& all);

// The whole exploration, as a single shard. `shards` are all of its parts, in their order.
Report merge_shards(const std::vector<Report>& shards);

// Prints a shard and writes its files. Returns the exit status.
int publish(Report report, const Options& options, const ReportFiles& files);

// `warpsan merge`.
int merge(const Words& words);

}  // namespace warpsan
