// The line that --trace writes for each launch, from which `explore` tells where two schedules part.
#include "runtime/launch/launch_trace.h"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "model/random.h"
#include "runtime/launch/launch_resources.h"
#include "runtime/launch/launch_state.h"
#include "runtime/session/session.h"

namespace warpsan {
namespace {

using nlohmann::json;

json to_json(const abi::SourceLocation* where) {
  if (where == nullptr || where->file == nullptr) return {{"file", ""}, {"line", 0}, {"column", 0}};
  return {{"file", where->file}, {"line", where->line}, {"column", where->column}};
}

json to_json(const Allocation& allocation) {
  std::uint64_t hash = 0;
  std::uint64_t unordered_hash = 0;
  for (std::size_t offset = 0; offset < allocation.size; offset += 4) {
    std::uint32_t word = 0;
    std::memcpy(&word, allocation.data + offset, std::min(sizeof word, allocation.size - offset));
    hash += mix(word + (offset << 32));
    unordered_hash += mix(word);
  }
  return {{"allocation", allocation.describe()},
          {"serial", allocation.serial},
          {"hash", hash},
          {"unordered_hash", unordered_hash}};
}

json atomics_of(const Launch::State& launch) {
  std::map<SiteId, std::set<std::uint64_t>> all;
  for (const std::unique_ptr<LaunchWorker>& worker : launch.workers) {
    if (worker == nullptr) continue;
    for (const auto& [site, allocations] : worker->order_sensitive)
      all[site].insert(allocations.begin(), allocations.end());
  }
  json atomics = json::array();
  for (const auto& [id, allocations] : all) {
    const abi::Site& site = launch.report.site(id);
    json& entry = atomics.emplace_back(to_json(launch.report.where(id)));
    entry["operation"] = check::access_name(site);
    entry["float"] = (site.flags & abi::access::floating) != 0;
    entry["allocations"] = allocations;
  }
  return atomics;
}

void write_line(const json& line) {
  launch_resources().trace.write_line(line.dump(-1, ' ', false, json::error_handler_t::replace));
}

}  // namespace

void TraceFile::write_line(const std::string& line) {
  const std::lock_guard lock(mutex_);
  if (file_ == nullptr) file_ = std::make_unique<std::ofstream>(options().trace_file);
  *file_ << line << '\n' << std::flush;
}

void trace_launch(const Launch::State& launch) {
  std::vector<Allocation*> written = launch.touched;
  std::erase_if(written, [&](const Allocation* allocation) {
    return allocation->freed || !launch.plan.targets.include(*allocation);
  });
  std::ranges::sort(written, {}, &Allocation::serial);
  json memory = json::array();
  for (const Allocation* allocation : written) memory.push_back(to_json(*allocation));

  const json line{{"launch", launch.config.serial},
                  {"kernel", launch.config.kernel->name},
                  {"blocks", launch.config.grid.volume()},
                  {"site", to_json(launch.config.site)},
                  {"memory", memory},
                  {"atomics", atomics_of(launch)},
                  {"order", launch.started_blocks}};
  write_line(line);
}

void trace_choice(std::uint64_t number, const char* call, const abi::SourceLocation* where,
                  const std::string& outcome) {
  if (!options().trace_file.empty())
    write_line({{"choice", number}, {"call", call}, {"site", to_json(where)}, {"outcome", outcome}});
}

}  // namespace warpsan
