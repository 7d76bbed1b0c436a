#include "check/describe/undefined_report.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "abi/async.h"
#include "check/describe/memory_report.h"

namespace warpsan::check {
namespace {

// For each source. Further bytes share the words, or do without the picture, of the first.
constexpr std::size_t most_origins = 4096;
constexpr std::size_t most_pictures = 64;

const std::byte* window_of(const UnwrittenLoad& load) {
  const auto* address = reinterpret_cast<const std::byte*>(load.address);
  return address - load.shared.offset_of(address);
}

std::string message_of(const LaunchReport& report, const UnwrittenLoad& load) {
  return fmt::format("{} of {}, which nothing has written", access_name(report.site(load.actor.site)),
                     report.memory_name(load.address, window_of(load), load.actor.site));
}

// All but the message.
void describe(Finding& finding, const LaunchReport& report, const UnwrittenLoad& load) {
  const abi::SourceLocation* where = report.where(load.actor.site);
  finding.at(where, "read", "read by " + report.thread_name(load.actor.thread));
  if (const Allocation* allocation = report.arena().find(load.address)) {
    finding.cause = allocation->describe();
    finding.why = "a fresh allocation holds whatever was there before, even if that is often zero";
    finding.suggest(Remedy::Type::clear_global, {where, allocation->allocated_at});
    return;
  }
  finding.cause =
      report.shared().nearest(load.shared.offset_of(reinterpret_cast<const void*>(load.address)))->name;
  finding.why = "shared memory holds whatever an earlier block left there";
  finding.suggest(Remedy::Type::clear_shared, {where}, finding.cause);
}

Picture picture_of(LaunchReport& report, const UnwrittenLoad& load) {
  if (report.journal == nullptr) return {};
  return draw_uninitialized(report, load.actor, load.address, load.size, load.shared);
}

}  // namespace

void add_use(Finding& finding, const abi::SourceLocation* where, std::string note) {
  std::vector<Location>& locations = finding.at(where, "use", std::move(note)).locations;
  if (locations.size() > 2 && locations.back().role == "use")
    std::rotate(locations.begin() + 1, locations.end() - 1, locations.end());
}

void report_load(LaunchReport& report, Kind kind, const UnwrittenLoad& load, const char* why) {
  report.add(kind, load.actor, load.actor.site, [&](Finding& finding) {
    finding.message = message_of(report, load);
    describe(finding, report, load);
    finding.picture = picture_of(report, load);
    if (why != nullptr) finding.why = why;
  });
}

Origins::Source& Origins::source_in(const LaunchReport& report, SiteId site, std::uint64_t object) {
  Source& source = sources_[{site, object}];
  if (std::exchange(source.last_launch, report.id) == report.id) return source;
  source.site = site;
  source.finding.kind = Kind::uninitialized_read;
  source.finding.kernel = report.launch().kernel->name;
  source.is_excused = false;
  source.first_use = nullptr;
  recent_.push_back(&source);
  return source;
}

OriginId Origins::add(Origin origin) {
  origins_.push_back(std::move(origin));
  return static_cast<OriginId>(origins_.size());
}

OriginId Origins::of_load(LaunchReport& report, const UnwrittenLoad& load) {
  const Allocation* allocation = report.arena().find(load.address);
  const std::uintptr_t offset = allocation != nullptr
                                    ? load.address - allocation->address()
                                    : load.shared.offset_of(reinterpret_cast<const void*>(load.address));
  // Allocations of one size from one line have the same words.
  const std::uint64_t object = allocation != nullptr
                                   ? reinterpret_cast<std::uintptr_t>(allocation->allocated_at) ^
                                         reinterpret_cast<std::uintptr_t>(allocation->variable) ^
                                         allocation->size << 20
                                   : report.shared().nearest(offset)->offset;
  const std::scoped_lock lock(mutex_);
  Source& source = source_in(report, load.actor.site, object);
  if (source.by_offset.empty()) describe(source.finding, report, load);
  if (const auto known = source.by_offset.find(offset); known != source.by_offset.end()) return known->second;
  if (source.by_offset.size() == most_origins) return source.by_offset.begin()->second;
  const bool draws = source.by_offset.size() < most_pictures;
  return source.by_offset[offset] =
             add({&source, message_of(report, load), "read by " + report.thread_name(load.actor.thread),
                  report.context_of(load.actor.block), draws ? picture_of(report, load) : Picture{}});
}

OriginId Origins::named(LaunchReport& report, BlockId block, std::uint32_t origin) {
  if ((origin & abi::local_origin) == 0) return OriginId{origin};
  const SiteId site{origin - abi::local_origin};
  const std::scoped_lock lock(mutex_);
  Source& source = source_in(report, site, 0);
  if (!source.by_offset.empty()) return source.by_offset.begin()->second;
  const char* name = report.site(site).variable;
  const std::string variable = name != nullptr ? name : "";
  const abi::SourceLocation *read = report.where(site), *declared = report.where(SiteId{number(site) + 1});
  const bool is_read = read->line != declared->line || read->column != declared->column;
  constexpr const char* declaration = "declared here without a value";
  if (is_read) source.finding.at(read, "read");
  source.finding.at(declared, "variable", declaration);
  source.finding.why = "a local variable starts with whatever its register held, even if that is often zero";
  source.finding.cause = fmt::format("local {} {}", variable, declared->line);
  source.finding.suggest(Remedy::Type::clear_local, {declared}, variable);
  return source.by_offset[0] =
             add({&source, fmt::format("read of the local variable `{}`, which nothing has set", variable),
                  is_read ? "read here" : declaration, report.context_of(block)});
}

OriginId Origins::of_routine(const abi::SourceLocation* call, Finding finding) {
  const std::scoped_lock lock(mutex_);
  Source& source = routines_[{call, finding.message}];
  source.first_use = nullptr;
  if (!source.by_offset.empty()) return source.by_offset.begin()->second;
  source.finding = std::move(finding);
  return source.by_offset[0] = add({&source, source.finding.message});
}

Finding Origins::finding_of(const Origin& origin) {
  Finding finding = origin.source->finding;
  finding.message = origin.message;
  finding.context = origin.context;
  finding.picture = origin.picture;
  if (!finding.locations.empty()) finding.locations.front().note = origin.note;
  return finding;
}

void Origins::report_use(LaunchReport& report, const Actor& actor, OriginId origin, abi::Use use) {
  constexpr std::array uses{"decides a branch", "is part of an address", "is printed", "is used"};
  const std::scoped_lock lock(mutex_);
  Source& source = *at(origin).source;
  const void* where = report.where(actor.site);
  if (source.first_use == nullptr) source.first_use = where;
  if (source.last_launch != report.id && (source.is_excused || source.first_use != where)) return;
  report.add(Kind::uninitialized_read, actor, source.site, [&](Finding& finding) {
    Finding whole = finding_of(at(origin));
    if (whole.kernel.empty()) whole.kernel = finding.kernel;
    whole.context = finding.context;
    whole.count = 0;
    add_use(whole, report.where(actor.site),
            fmt::format("the undefined value {} in {}", uses[static_cast<std::size_t>(use)],
                        report.thread_name(actor.thread)));
    finding = std::move(whole);
  });
}

std::optional<Finding> Origins::claim(OriginId origin, const void* where) {
  const std::scoped_lock lock(mutex_);
  Source& source = *at(origin).source;
  if (source.is_excused || source.first_use != nullptr) return std::nullopt;
  source.first_use = where != nullptr ? where : this;
  return finding_of(at(origin));
}

void Origins::excuse_racing_loads(LaunchReport& report) {
  const std::scoped_lock lock(mutex_);
  for (Source* source : std::exchange(recent_, {}))
    if (source->last_launch == report.id) source->is_excused = report.has_race_at(source->site);
}

}  // namespace warpsan::check
