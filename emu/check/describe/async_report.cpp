#include "check/describe/async_report.h"

#include <fmt/core.h>

#include "abi/async.h"

namespace warpsan::check {
namespace {

using End = AsyncWork::End;

std::string name_of(const LaunchReport& report, const Record& access, const AsyncWork* work) {
  if (work == nullptr) return access_name(report.site(access.site));
  if (work->kind == AsyncWork::Kind::product) return "wgmma";
  return work->kind == AsyncWork::Kind::store ? "asynchronous store" : "bulk copy";
}

void locate(const LaunchReport& report, Finding& finding, const Record& access, const AsyncWork* work,
            bool names_block) {
  const char* done = access.writes() ? "written" : "read";
  std::string note = work == nullptr ? fmt::format("{} by {}", done, report.thread_name(access.thread))
                                     : fmt::format("{} by the {} of {}", done, name_of(report, access, work),
                                                   report.thread_name(access.thread));
  if (names_block) note += ", " + report.block_name(access.block);
  finding.at(report.where(access.site), access.writes() ? "write" : "read", note);
}

// Says why the work may still be going on, as seen from the site `from`.
void explain_pending(const LaunchReport& report, Finding& finding, const Record& access,
                     const AsyncWork& work, SiteId from, const std::byte* window) {
  const std::string what =
      fmt::format("the {} at {}", name_of(report, access, &work), report.line_name(access.site, from));
  const char* family = work.kind == AsyncWork::Kind::product ? "wgmma" : "cp.async.bulk";
  if (work.end == End::mbarrier) {
    const std::string barrier = mbarrier_name(report, work.mbarrier, window);
    finding.why = fmt::format(
        "{} is in flight until a wait sees its phase of {} complete, and no such wait comes before this",
        what, barrier);
    finding.cause = barrier;
    finding.fix =
        fmt::format("wait on {} first; check its parity, and that it expects all the bytes", barrier);
  } else if (work.ending_wait != SiteId{}) {
    finding.why =
        fmt::format("{} has waited for {}, at {}, but nothing passes that on",
                    report.thread_name(work.waiter), what, report.line_name(work.ending_wait, from));
    finding.fix = fmt::format("let the barrier or arrival that hands the memory over follow the wait at {}",
                              report.line_name(work.ending_wait, from));
    finding.suggest(Remedy::Type::put_after, {report.where(work.ending_wait)}, "__syncthreads();");
    finding.at(report.where(work.ending_wait), "wait", "tells only the threads that execute it");
  } else if (!work.is_committed) {
    finding.why = fmt::format("{} is in no group, so no wait covers it", what);
    finding.fix = fmt::format("put {0}.commit_group after it, and {0}.wait_group before this", family);
  } else if (work.passed_wait != SiteId{}) {
    finding.why = fmt::format("the wait at {} leaves the group of {} pending",
                              report.line_name(work.passed_wait, from), what);
    finding.fix = "wait until fewer groups are pending";
    finding.cause = "wait " + report.line_name(work.passed_wait, from);
    finding.suggest(Remedy::Type::wait_longer, {report.where(work.passed_wait)});
    finding.at(report.where(work.passed_wait), "wait", "returns before that group is complete");
  } else {
    finding.why = fmt::format("{} is in flight until its group is waited for", what);
    finding.fix = fmt::format(
        "let the thread that issues it call {}.wait_group before the memory is handed over", family);
  }
}

void explain_missing_fence(const LaunchReport& report, const AsyncRace& race, Finding& finding) {
  const std::string access = fmt::format("the {} at {}", name_of(report, race.earlier, nullptr),
                                         report.line_name(race.earlier.site, race.later.site));
  if (race.missing_fence == Part::maps_acquired) {
    finding.why = "tensor maps are read through a cache of their own, which does not see ordinary writes";
    finding.fix = fmt::format(
        "after {}, release the map with fence.proxy.tensormap::generic, and acquire it likewise before the "
        "copy",
        access);
    return;
  }
  finding.why = fmt::format(
      "the {} takes the asynchronous proxy, another way to memory than ordinary accesses, and a barrier "
      "alone does not order the two",
      name_of(report, race.later, race.later_work));
  const char* space = race.missing_fence == Part::shared_fenced ? ".shared::cta" : ".global";
  finding.fix = fmt::format("put fence.proxy.async{} after {}", space, access);
  finding.cause = "proxy " + report.line_name(race.later.site, race.later.site);
  finding.suggest(Remedy::Type::put_after, {report.where(race.earlier.site)},
                  fmt::format(R"(asm volatile("fence.proxy.async{};" ::: "memory");)", space));
}

}  // namespace

std::string mbarrier_name(const LaunchReport& report, std::uintptr_t address, const std::byte* window) {
  // It may lie in another block of the cluster, at the same offset as here.
  const std::uintptr_t offset =
      (address - reinterpret_cast<std::uintptr_t>(window)) % (1U << abi::cluster_rank_shift);
  return "the mbarrier in " +
         report.memory_name(reinterpret_cast<std::uintptr_t>(window) + offset, window, {});
}

void report_async_race(LaunchReport& report, const AsyncRace& race, const std::byte* window) {
  const Record &earlier = race.earlier, &later = race.later;
  report.add(Kind::data_race, {later.block, later.thread, later.site}, earlier.site, [&](Finding& finding) {
    const std::string other = name_of(report, earlier, race.earlier_work);
    finding.message = fmt::format("{} races with {} {} {} {}", name_of(report, later, race.later_work),
                                  other.starts_with('a') ? "an" : "a", other,
                                  earlier.writes()               ? "to"
                                  : race.earlier_work != nullptr ? "from"
                                                                 : "of",
                                  report.memory_name(race.address, window, later.site));
    locate(report, finding, later, race.later_work, later.block != earlier.block);
    locate(report, finding, earlier, race.earlier_work, later.block != earlier.block);
    if (race.earlier_work != nullptr)
      return explain_pending(report, finding, earlier, *race.earlier_work, later.site, window);
    if (race.missing_fence) return explain_missing_fence(report, race, finding);
    finding.why = earlier.has(abi::access::is_async)
                      ? "that copy is in flight until its own thread waits for it"
                      : fmt::format("nothing orders the {} at {} before the issue of this {}", other,
                                    report.line_name(earlier.site, later.site),
                                    name_of(report, later, race.later_work));
  });
}

void report_use_after_exit(LaunchReport& report, const Record& access, const AsyncWork* work, BlockId owner,
                           std::uintptr_t address, const std::byte* window) {
  report.add(
      Kind::use_after_free, {access.block, access.thread, access.site}, access.site, [&](Finding& finding) {
        finding.message = fmt::format("{} may exit while its {} is still being {}", report.block_name(owner),
                                      report.memory_name(address, window, access.site),
                                      access.writes() ? "written" : "read");
        locate(report, finding, access, work, access.block != owner);
        if (work != nullptr && access.block == owner)
          return explain_pending(report, finding, access, *work, access.site, window);
        finding.why =
            "a block's shared memory is gone when it exits, and nothing makes it wait for this access";
        finding.fix = work != nullptr ? "let that block wait on the mbarrier before it exits"
                                      : "synchronise the cluster before its blocks exit";
      });
}

void report_early_use(LaunchReport& report, const Actor& user, const AsyncAccess& product) {
  report.add(Kind::data_race, user, product.record.site, [&](Finding& finding) {
    finding.message = "an accumulator is used while a wgmma may still be writing it";
    finding.at(report.where(user.site), "read", "used by " + report.thread_name(user.thread));
    finding.at(report.where(product.record.site), "write", "written by this wgmma");
    explain_pending(report, finding, product.record, *product.work, user.site, nullptr);
    finding.fix =
        product.work->is_committed ? "wait for its group with wgmma.wait_group before this" : finding.fix;
  });
}

}  // namespace warpsan::check
