#include "check/describe/launch_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <string_view>
#include <utility>

#include "abi/async.h"

namespace warpsan::check {
namespace {

std::string coordinates(Dim3 index) { return fmt::format("({},{},{})", index.x, index.y, index.z); }
std::string extent(Dim3 dim) { return dim.y == 1 && dim.z == 1 ? std::to_string(dim.x) : coordinates(dim); }

// "`tile[3][7]`", with the byte if the elements are large.
std::string element_name(const char* name, const abi::Shape& shape, std::int64_t offset) {
  const auto element_size = static_cast<std::int64_t>(std::max<std::uint64_t>(shape.element_size, 1));
  const auto divide_down = [](std::int64_t a, std::int64_t b) { return a / b - (a % b < 0 ? 1 : 0); };
  std::int64_t element = shape.extents[0] == 0 ? 0 : divide_down(offset, element_size);
  const std::int64_t byte = offset - element * element_size;

  std::string indices;
  for (int dimension = 2; dimension >= 0; --dimension) {
    const auto length = static_cast<std::int64_t>(shape.extents[dimension]);
    if (length == 0) continue;
    const std::int64_t outer = dimension == 0 ? 0 : divide_down(element, length);
    indices.insert(0, fmt::format("[{}]", element - outer * length));
    element = outer;
  }
  const std::string text = fmt::format("`{}{}`", name, indices);
  return byte == 0 ? text : fmt::format("{} (byte {})", text, byte);
}

}  // namespace

std::string LaunchReport::context_of(BlockId block) const {
  std::string context = fmt::format("{}, {}", launch_name(), block_name(block));
  if (launch_.site != nullptr && launch_.site->file != nullptr)
    context += fmt::format(", launched at {}:{}", launch_.site->file, launch_.site->line);
  if (launch_.script_line != nullptr && launch_.script_line != launch_.site)
    context += fmt::format(", called from {}:{}", launch_.script_line->file, launch_.script_line->line);
  return context;
}

Finding& LaunchReport::start_entry(Kind kind, const Actor& actor, SiteId other) {
  Finding finding{
      .kind = kind, .kernel = launch_.kernel->name, .count = 0, .context = context_of(actor.block)};
  return entries_.emplace_back(Entry{std::move(finding), actor.site, other, actor.block, entries_.size()})
      .finding;
}

bool LaunchReport::has(Kind kind, SiteId a, SiteId b) {
  const std::scoped_lock lock(mutex_);
  return counts_.contains(cause_of(kind, a, b));
}

bool LaunchReport::has_race_at(SiteId site) {
  const std::scoped_lock lock(mutex_);
  return std::ranges::any_of(entries_, [&](const Entry& entry) { return is_race_at(entry, site); });
}

bool LaunchReport::is_race_at(const Entry& entry, SiteId site) const {
  return (entry.finding.kind == Kind::data_race || entry.finding.kind == Kind::volatile_race) &&
         (same_line(site, entry.site) || same_line(site, entry.other));
}

bool LaunchReport::same_line(SiteId a, SiteId b) const {
  const abi::SourceLocation& first = sites_[a].where;
  const abi::SourceLocation& second = sites_[b].where;
  if (first.file == nullptr || second.file == nullptr) return a == b;
  return first.line == second.line && std::strcmp(first.file, second.file) == 0;
}

bool LaunchReport::follows_from(const Entry& entry, const Entry& cause) const {
  const Kind kind = entry.finding.kind;
  const bool same_lines = (same_line(entry.site, cause.site) && same_line(entry.other, cause.other)) ||
                          (same_line(entry.site, cause.other) && same_line(entry.other, cause.site));
  // One missing fence makes a write race with the next holder's read and with its write.
  const bool same_remedy = same_line(entry.other, cause.other) && entry.finding.fix.starts_with("put") &&
                           entry.finding.fix == cause.finding.fix;
  if (kind == cause.finding.kind) return (same_lines || same_remedy) && cause.number < entry.number;
  if (kind == Kind::same_value_race) return same_lines && cause.finding.kind == Kind::data_race;
  // The read ran before the write that it races with.
  return (kind == Kind::uninitialized_read || kind == Kind::uninitialized_load) &&
         is_race_at(cause, entry.other);
}

bool LaunchReport::is_folded(const Entry& entry) const {
  return std::ranges::any_of(entries_, [&](const Entry& other) { return follows_from(entry, other); });
}

void LaunchReport::flush(FindingSink& sink) {
  const std::scoped_lock lock(mutex_);
  std::vector<Finding> fresh;
  for (Entry& entry : entries_) entry.finding.count += std::atomic_ref(entry.more_hits).exchange(0);
  for (Entry& entry : entries_) {
    const auto cause = std::ranges::find_if(entries_, [&](const Entry& other) {
      if (!follows_from(entry, other)) return false;
      // The same lines may have been reached through a call that no suppression names.
      const bool same_lines = other.finding.kind == entry.finding.kind &&
                              (same_line(entry.site, other.site) || same_line(entry.site, other.other));
      return !same_lines || !sink.suppresses(other.finding) || sink.suppresses(entry.finding);
    });
    if (cause == entries_.end()) continue;
    const std::uint64_t hits = std::exchange(entry.finding.count, 0);
    if (cause->finding.kind == entry.finding.kind) cause->finding.count += hits;
  }
  for (Entry& entry : entries_) {
    const Finding& finding = entry.finding;
    const auto first = std::ranges::find_if(fresh, [&](const Finding& other) {
      return other.kind == finding.kind && !finding.cause.empty() && other.cause == finding.cause;
    });
    if (finding.count > 0) (first != fresh.end() ? first->others : fresh).push_back(finding);
    entry.finding.count = 0;
  }
  for (Finding& finding : fresh) sink.report(std::move(finding));
}

const abi::SourceLocation* LaunchReport::where(SiteId id) const {
  if (sites_[id].where.file != nullptr) return &sites_[id].where;
  return launch_.site != nullptr && launch_.site->file != nullptr ? launch_.site : &launch_.kernel->where;
}

CodeLine LaunchReport::code_line(SiteId id) const {
  const abi::SourceLocation& place = *where(id);
  return place.file != nullptr ? CodeLine{place.file, place.line} : CodeLine{};
}

std::string LaunchReport::launch_name() const {
  return fmt::format("{}<<<{}, {}>>>", launch_.kernel->name, extent(launch_.grid), extent(launch_.block));
}

std::string LaunchReport::block_name(BlockId block) const {
  return "block " + coordinates(launch_.grid.at(number(block)));
}

std::string LaunchReport::thread_name(ThreadId thread) const {
  return fmt::format("thread {}, warp {}", coordinates(launch_.block.at(number(thread))), warp_of(thread));
}

std::string LaunchReport::line_name(SiteId id, SiteId from) const {
  const abi::SourceLocation& place = *where(id);
  const char* here = where(from)->file;
  if (place.file == nullptr) return "a line of a library";
  if (here != nullptr && std::strcmp(place.file, here) == 0) return fmt::format("line {}", place.line);
  return fmt::format("{}:{}", place.file, place.line);
}

std::string LaunchReport::shared_name(const abi::SharedVariable& variable, std::int64_t offset) {
  return "shared " + element_name(variable.name, variable.shape, offset);
}

std::string LaunchReport::global_name(const Allocation& allocation, std::uintptr_t address, SiteId id) const {
  const auto offset = static_cast<std::int64_t>(address - allocation.address());
  if (allocation.variable != nullptr)
    return element_name(allocation.variable->name, allocation.variable->shape, offset);
  const std::string place = fmt::format("byte {} of {}", offset, allocation.describe());
  return sites_[id].variable != nullptr ? fmt::format("`{}` ({})", sites_[id].variable, place) : place;
}

std::string LaunchReport::memory_name(std::uintptr_t address, const std::byte* window, SiteId id) const {
  // The windows of a cluster's blocks lie at a fixed distance from one another.
  const std::size_t distance = std::size_t{1} << abi::cluster_rank_shift,
                    reach = (launch_.cluster.volume() - 1) * distance;
  const std::size_t from_first = address - reinterpret_cast<std::uintptr_t>(window) + reach;
  if (const std::size_t offset = from_first % distance;
      from_first < 2 * reach + shared_.size && offset < shared_.size) {
    const abi::SharedVariable& variable = *shared_.nearest(offset);
    return shared_name(variable, static_cast<std::int64_t>(offset - variable.offset));
  }
  const Allocation* allocation = arena_.find(address);
  return allocation != nullptr ? global_name(*allocation, address, id) : "local memory";
}

std::string role_of(const abi::Site& site) {
  return (site.flags & abi::access::writes) != 0 ? "write" : "read";
}

std::string access_name(const abi::Site& site) {
  if ((site.flags & abi::access::is_async) != 0) return "asynchronous copy";
  if ((site.flags & abi::access::is_volatile) != 0) return "volatile " + role_of(site);
  if ((site.flags & abi::access::is_atomic) == 0) return role_of(site);
  const bool named = site.operation != nullptr && std::string_view(site.operation).starts_with("atomic");
  return named ? site.operation : "atomic " + role_of(site);
}

}  // namespace warpsan::check
