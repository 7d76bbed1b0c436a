#include "check/streams/child_launch_races.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "check/describe/stream_report.h"

namespace warpsan {
namespace {

namespace access = abi::access;

// Allocations are aligned to it, so no chunk holds two.
constexpr std::size_t chunk_size = 256;
constexpr std::size_t few_visits = 8;

bool has(const Touch& touch, std::uint32_t flags) { return (touch.flags & flags) != 0; }
bool is_strong(const Touch& touch) { return has(touch, access::strong) && !has(touch, access::block_scope); }

bool overlaps(const Touch& touch, std::uintptr_t address, std::size_t size) {
  return touch.address < address + size && address < touch.address + touch.size;
}

// Whether `first` is `second`, launched it however indirectly, or is complete before it starts.
bool leads_to(const LaunchNode& first, const LaunchNode& second) {
  const auto [from, to] = branches_of(first, second);
  return from == nullptr || (to != nullptr && finishes_before(*from, *to));
}

void explain_parent_and_child(Finding& finding, BlockId block, ThreadId thread, const LaunchNode& child) {
  const std::string name = name_of(child.parent->actor);
  if (child.is_tail || block != child.block) {
    finding.why = fmt::format("another block of {} made the launch, and nothing orders the two blocks", name);
    finding.fix = "launch into cudaStreamTailLaunch, which starts when the whole grid has ended";
  } else if (thread != child.thread) {
    finding.why =
        fmt::format("another thread of {} made the launch, and no barrier puts this access first", name);
    finding.fix =
        "make the access, call __syncthreads(), and then launch; or launch into cudaStreamTailLaunch";
  } else {
    finding.why = fmt::format("{} makes this access after the launch, and a launch does not wait", name);
    finding.fix = "move the access before the launch, or into a kernel launched into cudaStreamTailLaunch";
  }
}

void explain_siblings(Finding& finding, const LaunchNode& first, const LaunchNode& second) {
  finding.why = fmt::format("{} queued them in different streams, and no event orders those",
                            name_of(first.parent->actor));
  if (first.block != second.block) finding.why += "; each block has a default stream of its own";
  finding.fix = "use one stream or an event, or launch the later one into cudaStreamTailLaunch";
}

}  // namespace

void ChildLaunchRaceChecker::accessed(const LaunchNode& grid, const check::HappensBefore& order,
                                      ThreadId thread, const Touch& touch) {
  note_observation(grid, touch);
  check({{&grid, order.id(), order.tick_of(thread), thread}, &order, touch});
}

void ChildLaunchRaceChecker::touched(const LaunchNode& node, const std::vector<Touch>& touches) {
  for (const Touch& touch : touches) note_observation(node, touch);
  for (const Touch& touch : touches) check({{&node}, nullptr, touch});
}

void ChildLaunchRaceChecker::freed(const Allocation& allocation) {
  for (std::size_t offset = 0; offset < allocation.size; offset += chunk_size)
    chunks_.erase((allocation.address() + offset) / chunk_size);
}

void ChildLaunchRaceChecker::note_observation(const LaunchNode& reader, const Touch& touch) {
  latest_start_ = std::max(latest_start_, reader.started);
  if (is_strong(touch) && has(touch, access::observes))
    observations_[{&reader, touch.address, touch.size, has(touch, access::polls)}] = latest_start_;
}

void ChildLaunchRaceChecker::check(Access access) {
  Touch& touch = access.touch;
  for (const std::uintptr_t end = touch.address + touch.size; touch.address < end;
       touch.address += touch.size) {
    touch.size = std::min(end - touch.address, chunk_size - touch.address % chunk_size);
    check_within_chunk(access);
  }
}

void ChildLaunchRaceChecker::check_within_chunk(const Access& access) {
  const Touch& touch = access.touch;
  std::vector<Trail>& trails = chunks_[touch.address / chunk_size];
  Trail* own = nullptr;
  bool any_emptied = false;
  for (Trail& trail : trails) {
    if (!overlaps(trail.touch, touch.address, touch.size)) continue;
    if (trail.only_node != access.visit.node) compare(trail, access);
    if (trail.touch.where == touch.where && trail.touch.flags == touch.flags &&
        trail.touch.address == touch.address && trail.touch.size == touch.size)
      own = &trail;
    any_emptied |= trail.visits.empty();
  }
  remember(own != nullptr ? *own : trails.emplace_back(touch, access.visit.node), access);
  if (any_emptied) std::erase_if(trails, [](const Trail& trail) { return trail.visits.empty(); });
}

void ChildLaunchRaceChecker::compare(Trail& trail, const Access& access) {
  const Touch& ours = access.touch;
  const Touch& theirs = trail.touch;
  const auto sites = std::minmax(ours.where, theirs.where);
  if (!(has(ours, access::writes) || has(theirs, access::writes)) || (is_strong(ours) && is_strong(theirs)) ||
      reported_.contains(sites))
    return;

  const LaunchNode& node = *access.visit.node;
  const auto races = [&](const Visit& visit) {
    return visit.node != &node && !precedes(visit, node, &access) && !is_handed_over(*visit.node, access);
  };
  const auto other = std::ranges::find_if(trail.visits, races);
  if (other == trail.visits.end()) {
    // Strong writes stay, because they may have handed something over.
    if (has(ours, access::writes) && !has(ours, access::strong) && !has(theirs, access::strong) &&
        ours.address <= theirs.address && theirs.address + theirs.size <= ours.address + ours.size)
      std::erase_if(trail.visits, [&](const Visit& visit) { return visit.node != &node; });
    return;
  }

  reported_.insert(sites);
  Finding finding = describe_race_in_launch_tree({other->node->actor, theirs}, {node.actor, ours}, arena_);
  const auto [first, second] = branches_of(*other->node, node);
  if (first == nullptr)
    explain_parent_and_child(finding, other->block, other->thread, *second);
  else if (second == nullptr)
    explain_parent_and_child(finding, access.visit.block, access.visit.thread, *first);
  else
    explain_siblings(finding, *first, *second);
  sink_.report(std::move(finding));
}

void ChildLaunchRaceChecker::remember(Trail& trail, const Access& access) {
  const Visit& visit = access.visit;
  std::vector<Visit>& visits = trail.visits;
  if (trail.only_node != visit.node) trail.only_node = nullptr;
  const auto thread_of = [](const Visit& each) { return std::tuple(each.node, each.block, each.thread); };
  if (!visits.empty() &&
      (thread_of(visits.back()) == thread_of(visit) ||
       (visits.back().node != visit.node && precedes(visits.back(), *visit.node, &access))))
    visits.pop_back();

  // Threads that take turns in a loop come again and again. The latest visit of each stands for its others.
  if (visits.size() >= few_visits && visits.size() == visits.capacity()) {
    std::ranges::sort(visits, {}, [](const Visit& each) {
      return std::tuple(each.node->number, each.block, each.thread, ~each.tick);
    });
    visits.erase(std::ranges::unique(visits, {}, thread_of).begin(), visits.end());
    visits.reserve(2 * visits.size());
  }
  visits.push_back(visit);
}

// By launches, streams and waits alone. With `access`, it counts what that thread has waited for.
bool ChildLaunchRaceChecker::precedes(const Visit& earlier, const LaunchNode& later, const Access* access) {
  if (const std::pair pair(earlier.node, &later); std::exchange(last_pair_, pair) != pair)
    last_branches_ = branches_of(*earlier.node, later);
  const auto [first, second] = last_branches_;
  if (second == nullptr)
    return first != nullptr && access != nullptr && access->order != nullptr &&
           access->order->precedes(first->completion, access->visit.thread);
  if (first != nullptr) return finishes_before(*first, *second);
  return second->is_tail ||
         check::covers(second->past,
                       {.block = earlier.block, .tick = earlier.tick, .thread = earlier.thread});
}

// As between streams, a grid that has read another's flag comes after all that the other has done.
bool ChildLaunchRaceChecker::is_handed_over(const LaunchNode& earlier, const Access& access) {
  const LaunchNode& later = *access.visit.node;
  const std::tuple handover(&earlier, &later, has(access.touch, access::strong));
  if (handovers_.contains(handover)) return true;

  for (const auto& [observation, latest_start] : observations_) {
    const auto& [reader, address, size, polls] = observation;
    const auto chunk = chunks_.find(address / chunk_size);
    if (!(polls || has(access.touch, access::strong)) || chunk == chunks_.end() || !leads_to(*reader, later))
      continue;
    const auto hands_over = [&](const Visit& write) {
      return write.node != reader && write.node->started <= latest_start && !precedes(write, *reader) &&
             leads_to(earlier, *write.node);
    };
    for (const Trail& trail : chunk->second)
      if (is_strong(trail.touch) && has(trail.touch, access::writes) &&
          overlaps(trail.touch, address, size) && std::ranges::any_of(trail.visits, hands_over))
        return handovers_.insert(handover).second;
  }
  return false;
}

}  // namespace warpsan
