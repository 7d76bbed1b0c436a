#include "check/describe/thread_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <tuple>

namespace warpsan::check {
namespace {

std::string operation_at(const LaunchReport& report, SiteId id, const char* otherwise) {
  const abi::Site& site = report.site(id);
  std::string name = site.operation != nullptr && *site.operation != '\0' ? site.operation : otherwise;
  for (const abi::Site* caller = site.caller; caller != nullptr; caller = caller->caller)
    name += fmt::format(", called from line {}", caller->where.line);
  return name;
}

ThreadMap::Place place_of(const LaunchReport& report, const ThreadStatus& status) {
  const CodeLine at = report.code_line(status.site);
  switch (status.activity) {
    case Activity::at_barrier:
      return {"waiting at " + operation_at(report, status.site, "a barrier"), at};
    case Activity::at_warp_op:
      return {fmt::format("waiting for lanes {:#010x} at {}", status.mask,
                          operation_at(report, status.site, "a warp operation")),
              at};
    case Activity::spinning:
      return {"spinning", at};
    case Activity::converging:
      return {"waiting for the warp to reconverge", at};
    case Activity::exited:
      // Only in a kernel with barriers does a thread note where it returns.
      return {"returned",
              (report.launch().kernel->traits & abi::trait::barriers) != 0 && status.site != SiteId{}
                  ? at
                  : CodeLine{},
              true};
    case Activity::unstarted:
      return {"not started", {}, true};
    case Activity::failed:
      return {"failed"};
    case Activity::running:
      break;
  }
  return {"running"};
}

}  // namespace

ThreadMap draw_threads(const LaunchReport& report, std::span<const std::vector<ThreadStatus>> blocks) {
  ThreadMap map;
  std::map<std::tuple<Activity, SiteId, LaneMask>, std::uint16_t> known;
  const auto index_of = [&](const ThreadStatus& status) -> std::uint16_t {
    const ThreadMap::Place place = place_of(report, status);
    // Two barriers on one line are two places.
    const auto alike = std::ranges::find(map.places, place);
    if (alike != map.places.end() && status.activity != Activity::at_barrier)
      return alike - map.places.begin();
    map.places.push_back(place);
    return map.places.size() - 1;
  };
  for (const std::vector<ThreadStatus>& threads : blocks) {
    ThreadMap::Block& block = map.blocks.emplace_back();
    block.name = report.block_name(threads.front().block);
    for (const ThreadStatus& status : threads) {
      const auto [entry, is_new] = known.try_emplace(
          {status.activity, status.site, status.activity == Activity::at_warp_op ? status.mask : 0});
      if (is_new) entry->second = index_of(status);
      block.places.push_back(entry->second);
    }
  }
  return map;
}

ThreadMap draw_mask(const LaunchReport& report, const ThreadStatus& caller) {
  enum Index : std::uint8_t { calling, named, omitted };
  ThreadMap map{.places = {{"calling " + operation_at(report, caller.site, "a warp operation") +
                                ", but not in its mask",
                            report.code_line(caller.site)},
                           {fmt::format("in the mask {:#010x}", caller.mask)},
                           {"not in the mask", {}, true}},
                .blocks = {{report.block_name(caller.block), warp_of(caller.thread)}}};
  const std::uint64_t threads = report.launch().block.volume() - number(thread_at(warp_of(caller.thread), 0));
  for (unsigned lane = 0; lane < std::min<std::uint64_t>(threads, abi::warp_size); ++lane)
    map.blocks.front().places.push_back(lane == lane_of(caller.thread)   ? calling
                                        : (caller.mask >> lane & 1) != 0 ? named
                                                                         : omitted);
  return map;
}

}  // namespace warpsan::check
