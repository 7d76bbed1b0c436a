#include "runtime/launch/pool_annotations.h"

#include <fmt/core.h>

#include "check/bounds/object_bounds.h"
#include "memory/allocation.h"
#include "runtime/launch/launch_state.h"

namespace warpsan {
namespace {

Allocation& pool_of(const PoolAnnotation& annotation) {
  return *static_cast<Allocation*>(annotation.region.allocation);
}

void describe(Finding& finding, const check::LaunchReport& report, const check::Actor& actor,
              const PoolAnnotation& annotation, std::int64_t offset, std::uint64_t size) {
  const abi::Site& site = report.site(actor.site);
  const std::string place = fmt::format("byte {} of a {}-byte piece of a pool", offset, annotation.size);
  finding.message =
      fmt::format("{}-byte {} of {} {}", size, check::access_name(site),
                  site.variable != nullptr ? fmt::format("`{}` ({})", site.variable, place) : place,
                  annotation.freed ? "after it was freed" : "is out of bounds");
  finding.at(report.where(actor.site), check::role_of(site), "by " + report.thread_name(actor.thread));
  finding.at(annotation.freed_at, "free", "freed here");
  finding.at(annotation.allocated_at, "allocation", "cut from the pool here");
  finding.why = "the pool is " + pool_of(annotation).describe();
}

}  // namespace

bool has_outlived_pool(const PoolAnnotation& annotation) {
  return pool_of(annotation).freed || pool_of(annotation).serial != annotation.pool_serial;
}

const PoolAnnotation* find_pool_annotation(const LaunchConfig& launch, std::uintptr_t address) {
  if (launch.pool_annotations == nullptr) return nullptr;
  const auto after = launch.pool_annotations->upper_bound(address);
  if (after == launch.pool_annotations->begin()) return nullptr;
  const auto& [begin, annotation] = *std::prev(after);
  return address - begin < annotation.size + (annotation.freed ? 0 : 1) && !has_outlived_pool(annotation)
             ? &annotation
             : nullptr;
}

const abi::Region* check_pool_annotation(abi::Thread* thread, const abi::Region* region, const void* address,
                                         std::uint64_t size, std::uint32_t site) {
  BlockRun& block = BlockRun::of(thread);
  Launch::State& launch = *block.launch.load(std::memory_order_relaxed);
  const PoolAnnotations& annotations = *launch.config.pool_annotations;
  const auto found = region != nullptr ? annotations.find(region->begin) : annotations.end();
  if (found == annotations.end() || &found->second.region != region) return region;

  const PoolAnnotation& annotation = found->second;
  const std::uint64_t offset = reinterpret_cast<std::uintptr_t>(address) - region->begin;
  const std::uint32_t flags = launch.report.site(SiteId{site}).flags;
  const bool fits = check::lies_within(offset, check::bytes_that_must_fit(flags, size), annotation.size) ||
                    ((flags & abi::access::widened) != 0 && -offset < size);
  if (fits && !annotation.freed) return &launch.region_of(pool_of(annotation));

  const check::Actor actor = block.actor(thread, site);
  launch.report.add(annotation.freed ? Kind::use_after_free : Kind::out_of_bounds, actor, actor.site,
                    [&](Finding& finding) {
                      describe(finding, launch.report, actor, annotation, static_cast<std::int64_t>(offset),
                               size);
                    });
  block.fail(thread, Fault::illegal_address);
}

}  // namespace warpsan
