#include "check/async/async_shadow.h"

#include <algorithm>
#include <bit>
#include <set>

namespace warpsan::check {
namespace {

constexpr std::size_t line_size = 64;

// Reductions are atomic towards one another, and towards atomics.
bool conflicts(const Record& a, const Record& b) {
  return (a.writes() || b.writes()) && !(a.has(abi::access::is_atomic) && b.has(abi::access::is_atomic));
}

// A wait for a thread's group also waits for its earlier groups, so the later copy can stand for both.
bool ends_no_earlier(const AsyncAccess& later, const AsyncAccess& earlier) {
  const auto is_grouped_copy = [](const AsyncWork& work) {
    return work.kind == AsyncWork::Kind::bulk_copy && work.end == AsyncWork::End::group;
  };
  return is_grouped_copy(*later.work) && is_grouped_copy(*earlier.work) &&
         later.record.block == earlier.record.block && later.record.thread == earlier.record.thread &&
         later.record.site == earlier.record.site;
}

template <class Visit>
void for_each_line(std::uintptr_t address, std::size_t size, Visit visit) {
  for (const std::uintptr_t end = address + size; address < end;) {
    const std::size_t count = std::min(line_size - address % line_size, end - address);
    visit(address / line_size * line_size, ~std::uint64_t{0} >> (line_size - count) << address % line_size);
    address += count;
  }
}

}  // namespace

void ByteSet::add(std::uintptr_t address, std::size_t size) {
  for_each_line(address, size, [&](std::uintptr_t line, std::uint64_t bytes) {
    // A swizzled row goes back and forth between two lines.
    for (std::size_t back = 1; back <= std::min<std::size_t>(2, lines.size()); ++back)
      if (Line& recent = lines[lines.size() - back]; recent.address == line)
        return void(recent.bytes |= bytes);
    lines.push_back({line, bytes});
  });
}

bool Issuers::all(const std::function<bool(ThreadId)>& know) const {
  if (warps == 0) return know(first);
  for (unsigned warp = warp_of(first); warp < warp_of(first) + warps; ++warp) {
    unsigned lane = 0;
    while (lane < abi::warp_size && !know(thread_at(warp, lane))) ++lane;
    if (lane == abi::warp_size) return false;
  }
  return true;
}

void check_against_ordinary(const AsyncAccess& access, const ByteSet& bytes, const Issuers& issuers,
                            const AsyncShadow::Target& target, std::optional<Part> fence) {
  const HappensBefore& order = issuers.order;
  const RaceDetector::Visit compare = [&](const Record& earlier, std::uintptr_t address) {
    if (!conflicts(earlier, access.record)) return;
    // CUTLASS hands a stage back through an mbarrier, with no proxy fence after its reads.
    const bool is_handed_back = target.is_shared && !earlier.writes() && issuers.all([&](ThreadId thread) {
      return order.knows(Part::arrived, earlier, thread);
    });
    if (is_handed_back) return;
    AsyncRace race{earlier, access.record, nullptr, access.work.get(), address};
    if (!issuers.all([&](ThreadId thread) { return order.precedes(earlier, thread); }))
      return target.sink(race);
    if (earlier.has(abi::access::completes_copy)) return;  // Nor does CUTLASS fence what cp.async wrote.
    race.missing_fence = fence;
    if (fence && !issuers.all([&](ThreadId thread) { return order.knows(*fence, earlier, thread); }))
      target.sink(race);
  };
  const bool overwrites = access.record.writes() && !access.record.has(abi::access::is_atomic);
  for (const auto& [line, mask] : bytes.lines)
    target.detector.visit_line(target.region, line, mask, overwrites, compare);
}

void AsyncShadow::check(const std::shared_ptr<AsyncAccess>& access, const ByteSet& bytes,
                        const Issuers& issuers, const Target& target) {
  const Record& later = access->record;
  const Part fence = target.is_shared ? Part::shared_fenced : Part::global_fenced;
  check_against_ordinary(*access, bytes, issuers, target,
                         access->work->kind != AsyncWork::Kind::store ? std::optional(fence) : std::nullopt);

  // An earlier access is looked up once, however many lines the two share.
  const std::uint64_t complete = ++checks_, pending = ++checks_;
  const auto is_complete = [&](AsyncAccess& earlier) {
    if (earlier.last_check < complete)
      earlier.last_check =
          issuers.all([&](ThreadId thread) { return issuers.order.knows(earlier.completion, thread); })
              ? complete
              : pending;
    return earlier.last_check == complete;
  };
  const bool overwrites = later.writes() && !later.has(abi::access::is_atomic);
  for (const auto& [address, mask] : bytes.lines) {
    Line& line = lines_[address];
    std::vector<Entry>& own = later.writes() ? line.writes : line.reads;
    unsigned other_clusters = 0;
    for (std::vector<Entry>* list : {&line.writes, &line.reads})
      std::erase_if(*list, [&](Entry& entry) {
        const std::uint64_t common = entry.bytes & mask;
        AsyncAccess& earlier = *entry.access;
        if (common == 0 || &earlier == access.get()) return false;
        const bool is_alike = list == &own && !conflicts(earlier.record, later);
        if (conflicts(earlier.record, later) && !is_complete(earlier))
          target.sink({earlier.record, later, earlier.work.get(), access->work.get(),
                       address + std::countr_zero(common)});
        if (overwrites || (is_alike && (is_complete(earlier) || ends_no_earlier(*access, earlier))))
          entry.bytes &= ~mask;
        other_clusters += is_alike && common == mask && earlier.record.cluster != later.cluster;
        return entry.bytes == 0;
      });
    if (target.may_order_grid || other_clusters < 2) own.push_back({access, mask});
  }
}

void AsyncShadow::check(const Record& access, std::uintptr_t address, std::size_t size,
                        const HappensBefore& order, const Sink& sink) {
  if (lines_.empty()) return;
  for_each_line(address, size, [&](std::uintptr_t first, std::uint64_t mask) {
    const auto line = lines_.find(first);
    if (line == lines_.end()) return;
    for (const std::vector<Entry>* list : {&line->second.writes, &line->second.reads})
      for (const auto& [earlier, bytes] : *list)
        if ((bytes & mask) != 0 && conflicts(earlier->record, access) &&
            !order.knows(earlier->completion, access.thread))
          sink({earlier->record, access, earlier->work.get(), nullptr,
                first + std::countr_zero(bytes & mask)});
  });
}

void AsyncShadow::for_each_pending(const Clock& clock,
                                   const std::function<void(const AsyncAccess&, std::uintptr_t)>& visit) {
  const std::uint64_t check = ++checks_;
  std::vector<std::pair<std::uintptr_t, const AsyncAccess*>> found;
  for (const auto& [address, line] : lines_)
    for (const std::vector<Entry>* list : {&line.writes, &line.reads})
      for (const auto& [access, bytes] : *list)
        if (access->last_check == check || !access->completion.is_in(clock)) {
          access->last_check = check;
          found.emplace_back(address + std::countr_zero(bytes), access.get());
        }
  std::ranges::stable_sort(found, {}, &decltype(found)::value_type::first);
  std::set<const AsyncAccess*> seen;
  for (const auto& [address, access] : found)
    if (seen.insert(access).second) visit(*access, address);
}

}  // namespace warpsan::check
