#include "check/describe/race_timeline.h"

#include <fmt/core.h>

#include <algorithm>
#include <list>

#include "check/describe/journal.h"

namespace warpsan::check {
namespace {

using Action = Timeline::Action;
using Side = Timeline::Side;
using Event = SyncEvent::Kind;

// Steps that are shown on either side of one that matters.
constexpr std::ptrdiff_t context_steps = 2;

struct Item {
  Timeline::Step step;
  SyncEvent event{};
  bool matters = false;
  std::uint32_t index = 0;  // In the timeline, once it is there.
};
using Items = std::list<Item>;

Timeline::Step step_for(const LaunchReport& report, const SyncEvent& event) {
  if (event.kind == Event::exit) return {.action = Action::other, .label = "returns"};
  const abi::Site& site = report.site(event.site);
  const auto called = [&](const char* otherwise) {
    return site.operation != nullptr && *site.operation != '\0' ? site.operation : otherwise;
  };
  Timeline::Step step{
      .action = Action::barrier, .label = called("barrier"), .at = report.code_line(event.site)};
  if (event.kind == Event::arrival) step.detail = "only arrives";
  if (event.kind == Event::warp_barrier) step.detail = fmt::format("lanes {:#010x}", event.lanes);
  if (event.kind == Event::fence) step = {{}, Action::fence, called("fence"), {}, step.at};
  if (event.kind == Event::access) step = {{}, Action::atomic, access_name(site), {}, step.at};
  if (event.repeats > 1)
    step.detail += fmt::format("{}{} times", step.detail.empty() ? "" : ", ", event.repeats);
  return step;
}

// One thread's side of the timeline.
class Strand {
 public:
  Strand(const LaunchReport& report, const Record& access, bool happens_now)
      : report_(report), access_(access) {
    const ThreadPast past = report.journal->past_of(access.block, access.thread);
    for (const SyncEvent& event : past.events) items.push_back({step_for(report, event), event});
    if (!past.complete) {
      // An access from before what was kept goes above this.
      const std::uint32_t tick = items.empty() ? 0 : items.front().event.first_tick;
      items.push_front({{.action = Action::omitted, .label = "steps that were not kept"},
                        {Event::fence, {}, tick - std::min(tick, 1U)},
                        true});
    }

    if (happens_now) {
      // It is in the journal already if it is strong.
      if (!items.empty() && items.back().event.site == access.site) items.pop_back();
      race = insert(items.end(), Event::access, access.site, access.tick);
    } else {
      race = locate(access);
    }
    race->step = {{}, Action::race, access_name(report.site(access.site)), {}, report.code_line(access.site)};
  }

  // The item of an access by this thread or another of its block. It is added if the journal lacks it.
  Items::iterator locate(const Record& record) {
    auto item = std::ranges::find_if(items, [&](const Item& each) {
      return record.same_thread(access_) && each.event.site == record.site &&
             each.event.first_tick <= record.tick && record.tick <= each.event.tick;
    });
    if (item == items.end()) item = add(Event::access, record.site, record.tick, record.thread);
    item->matters = true;
    return item;
  }

  Items::iterator add(Event kind, SiteId site, std::uint32_t tick, ThreadId by) {
    const auto follows = [&](const Item& each) {
      const SyncEvent& event = each.event;
      if (event.tick != tick) return event.tick > tick;
      if (by != access_.thread) return each.step.action == Action::barrier;
      // Within one tick, only the source tells the order.
      return event.ends_tick || report_.code_line(site) < each.step.at;
    };
    const auto item = insert(std::ranges::find_if(items, follows), kind, site, tick);
    if (by != access_.thread) item->step.detail = "by " + report_.thread_name(by);
    return item;
  }

  void add_missing(Items::iterator before, const std::string& remedy) {
    items.insert(before, {{.action = Action::missing, .label = remedy}, {}, true});
  }

  // The last barrier before the access that the other thread, of the same block, passed too.
  Items::iterator last_meeting(ThreadId other) {
    auto last = items.end();
    for (auto item = items.begin(); item != race; ++item)
      if (item->event.kind == Event::block_barrier ||
          (item->event.kind == Event::warp_barrier && warp_of(other) == warp_of(access_.thread) &&
           (item->event.lanes & lane_bit(other)) != 0))
        last = item;
    return last;
  }

  void start_after(Items::iterator item) { items.erase(items.begin(), std::next(item)); }

  void append_to(Timeline& timeline, Side side) {
    std::vector<Item*> all;
    for (Item& item : items) {
      Item* last = all.empty() ? nullptr : all.back();
      if (last == nullptr || item.event.kind != Event::block_barrier || last->event.site != item.event.site)
        all.push_back(&item);
      else
        last->step.detail = fmt::format("{} times", ++last->event.repeats);
    }
    std::uint64_t skipped = 0;
    const auto close_gap = [&] {
      if (skipped > 0)
        timeline.steps.push_back(
            {side, Action::omitted, fmt::format("{} more step{}", skipped, skipped == 1 ? "" : "s")});
      skipped = 0;
    };
    for (auto item = all.begin(); item != all.end(); ++item) {
      if (std::none_of(item - std::min(context_steps, item - all.begin()),
                       item + std::min(context_steps + 1, all.end() - item),
                       [](const Item* near) { return near->matters; })) {
        skipped += (*item)->event.repeats;
        continue;
      }
      close_gap();
      (*item)->index = timeline.steps.size();
      timeline.steps.emplace_back((*item)->step).side = side;
    }
    close_gap();
  }

  Items items;
  Items::iterator race;

 private:
  Items::iterator insert(Items::iterator before, Event kind, SiteId site, std::uint32_t tick) {
    const SyncEvent event{kind, site, tick, false};
    return items.insert(before, {step_for(report_, event), event, true});
  }

  const LaunchReport& report_;
  const Record& access_;
};

// Whether the barrier that is missing would put the later access first. Two accesses with the last barrier
// between them in the source meet across the end of a loop.
bool belongs_first(const LaunchReport& report, const Race& race) {
  const std::uint32_t earlier = report.code_line(race.earlier.site).line;
  const std::uint32_t later = report.code_line(race.later.site).line;
  const SiteId barrier = race.order.last_barrier();
  const std::uint32_t middle = barrier != SiteId{} ? report.code_line(barrier).line : 0;
  const bool across_loop = std::min(earlier, later) < middle && middle < std::max(earlier, later);
  return across_loop ? earlier < later : later < earlier;
}

}  // namespace

Timeline draw_race(const LaunchReport& report, const Race& race, const Diagnosis& diagnosis) {
  using Gap = Diagnosis::Gap;
  const auto title = [&](const Record& access) {
    return fmt::format("{}\n{}", report.thread_name(access.thread), report.block_name(access.block));
  };
  Timeline timeline{.sides = {title(race.earlier), title(race.later)}};
  Strand earlier(report, race.earlier, false);
  Strand later(report, race.later, true);

  // What two threads of a block did before they last met cannot matter.
  if (race.earlier.block == race.later.block) {
    const auto first = earlier.last_meeting(race.later.thread);
    const auto second = later.last_meeting(race.earlier.thread);
    if (first != earlier.items.end() && second != later.items.end() &&
        (first->event.kind == Event::warp_barrier ? first->event.site == second->event.site
                                                  : first->event.tick == second->event.tick)) {
      timeline.steps.emplace_back(first->step).side = Side::both;
      earlier.start_after(first);
      later.start_after(second);
    }
  }

  const Item* flag_written = nullptr;
  const Item* flag_read = nullptr;
  if (const std::optional<Handover>& handover = diagnosis.handover) {
    const auto read = later.locate(handover->read);
    if (diagnosis.gap == Gap::after_flag) later.add_missing(std::next(read), diagnosis.remedy);
    const Record& flag = handover->write;
    if (flag.block == race.earlier.block) {
      const FenceNote& fence = handover->writer_fence;
      if (flag.thread != race.earlier.thread && fence.site != SiteId{})
        earlier.add(Event::fence, fence.site, fence.tick, flag.thread);
      const auto write = earlier.locate(flag);
      if (diagnosis.gap == Gap::before_flag) earlier.add_missing(write, diagnosis.remedy);
      flag_written = &*write;
      flag_read = &*read;
    } else {
      read->step.detail = "reads a value from " + report.block_name(flag.block);
    }
  }
  for (Strand* strand : {&earlier, &later})
    for (Item& item : strand->items)
      if (item.step.action == Action::fence && item.event.site == diagnosis.narrow_fence) {
        item.step.detail = "too narrow" + (item.step.detail.empty() ? "" : ", " + item.step.detail);
        item.matters = true;
      }

  Strand* left = &earlier;
  Strand* right = &later;
  if (diagnosis.gap == Gap::between_accesses && belongs_first(report, race)) {
    std::swap(left, right);
    std::swap(timeline.sides[0], timeline.sides[1]);
  }
  left->append_to(timeline, Side::earlier);
  if (diagnosis.gap == Gap::between_accesses)
    timeline.steps.push_back({Side::both, Action::missing, diagnosis.remedy});
  right->append_to(timeline, Side::later);
  if (flag_written != nullptr)
    timeline.edges.push_back({flag_written->index, flag_read->index, false, "this value was read"});
  timeline.edges.push_back({left->race->index, right->race->index, true, "nothing orders these accesses"});
  return timeline;
}

}  // namespace warpsan::check
