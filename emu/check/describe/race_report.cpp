#include "check/describe/race_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "abi/scripts.h"
#include "check/describe/race_timeline.h"
#include "check/exemptions/exemptions.h"
#include "model/site_notes.h"

namespace warpsan::check {
namespace {

namespace access = abi::access;

std::string with_article(const std::string& noun) { return (noun.starts_with('a') ? "an " : "a ") + noun; }

class RaceDescription {
 public:
  RaceDescription(const LaunchReport& report, const Race& race, Finding& finding)
      : report_(report), race_(race), earlier_(race.earlier), later_(race.later), finding_(finding) {}

  void write() {
    const std::string memory = report_.memory_name(race_.address, race_.order.shared_memory(), later_.site);
    if (race_.kind == Kind::stale_read) return write_stale_read(memory);
    if (race_.kind == Kind::restrict_violation) return write_restrict_violation(memory);
    finding_.message = race_.kind == Kind::same_value_race
                           ? fmt::format("two threads write the same value to {}", memory)
                           : fmt::format("{} races with {} {} {}", name(later_), with_article(name(earlier_)),
                                         name(earlier_).ends_with("read") ? "of" : "to", memory);
    locate(later_);
    locate(earlier_);
    if (!explain_async() && !explain_lockstep() && !explain_strong_pair() && !explain_handover() &&
        !explain_counter())
      explain_missing_barrier();
    if (report_.journal != nullptr) finding_.picture = draw_race(report_, race_, diagnosis_);
  }

 private:
  void write_stale_read(const std::string& memory) {
    finding_.message =
        fmt::format("{} is read through the read-only cache after this launch has written it", memory);
    locate(later_);
    locate(earlier_);
    explain("__ldg, ld.global.nc and textures do not see the running launch's writes, even after a barrier",
            "read it with a plain load, or in a later launch");
  }

  void write_restrict_violation(const std::string& memory) {
    finding_.message = fmt::format(
        "{} passes from one thread to another, but is reached through a __restrict__ pointer", memory);
    locate(later_);
    locate(earlier_);
    explain(
        "__restrict__ promises that no other thread touches it, so the compiler may move the access across a "
        "barrier",
        "remove __restrict__ from that pointer");
  }

  [[nodiscard]] std::string name(const Record& record) const {
    return access_name(report_.site(record.site));
  }
  [[nodiscard]] std::string line(SiteId site) const { return report_.line_name(site, later_.site); }
  [[nodiscard]] std::string name_at(const Record& record) const {
    return fmt::format("the {} at {}", name(record), line(record.site));
  }
  [[nodiscard]] bool same_block() const { return earlier_.block == later_.block; }
  [[nodiscard]] bool same_warp() const {
    return same_block() && warp_of(earlier_.thread) == warp_of(later_.thread);
  }
  [[nodiscard]] const char* fence() const {
    return same_block() && report_.arena().find(race_.address) == nullptr ? "__threadfence_block()"
                                                                          : "__threadfence()";
  }

  void locate(const Record& record) {
    std::string note =
        fmt::format("{} by {}", record.writes() ? "written" : "read", report_.thread_name(record.thread));
    if (!same_block()) note += ", " + report_.block_name(record.block);
    finding_.at(report_.where(record.site), role_of(report_.site(record.site)), note);
  }

  bool explain(std::string why, std::string fix = {}) {
    finding_.why = std::move(why);
    finding_.fix = std::move(fix);
    return true;
  }

  void note_gap(Diagnosis::Gap gap, std::string remedy) {
    diagnosis_.gap = gap;
    diagnosis_.remedy = std::move(remedy);
  }

  void suggest(Remedy::Type type, SiteId site, std::string code = {}) {
    // One fence, scope or wait at this place mends all races that suggest it.
    if (finding_.cause.empty()) finding_.cause = fmt::format("{} {}", static_cast<int>(type), line(site));
    finding_.suggest(type, {report_.where(site)}, std::move(code));
  }

  void suggest_fence(Remedy::Type type, SiteId site) { suggest(type, site, fence() + std::string(";")); }

  void suggest_barrier() {
    const Remedy::Type type = !same_block() ? Remedy::Type::atomic
                              : same_warp() ? Remedy::Type::warp_barrier
                                            : Remedy::Type::block_barrier;
    finding_.suggest(type, {report_.where(later_.site), report_.where(earlier_.site)});
    // No barrier parts two threads that make the same write.
    if (!same_block() || later_.site == earlier_.site) return;
    // What races between the same two barriers, in shared memory or in one allocation, lacks one more.
    finding_.cause = fmt::format("{} {}", static_cast<unsigned>(race_.order.last_barrier()),
                                 fmt::ptr(report_.arena().find(race_.address)));
  }

  bool explain_async() {
    if (!earlier_.has(access::is_async)) return false;
    if (const CopyWait wait = race_.order.last_copy_wait(); same_block() && wait.site != SiteId{}) {
      finding_.at(report_.where(wait.site), "wait", "returns before that copy is complete");
      if (!wait.is_committed)
        return explain(fmt::format("the copy at {} is in no group yet, so the wait at {} does not cover it",
                                   line(earlier_.site), line(wait.site)),
                       "commit the copy before the wait");
      suggest(Remedy::Type::wait_longer, wait.site);
      return explain(
          fmt::format(
              "the wait at {} leaves the {} newest group{} of copies pending, and with {} the copy at {}",
              line(wait.site), wait.keep, wait.keep == 1 ? "" : "s", wait.keep == 1 ? "it" : "them",
              line(earlier_.site)),
          "wait until fewer groups are pending");
    }
    finding_.suggest(Remedy::Type::put_before, {report_.where(later_.site)},
                     R"(asm volatile("cp.async.wait_all;" ::: "memory"); __syncthreads();)");
    return explain(
        fmt::format(
            "the copy at {} is in flight until its own thread waits for it; a barrier does not complete it",
            line(earlier_.site)),
        "wait for the copy's group first, and then synchronise the threads that read it");
  }

  bool explain_lockstep() {
    if (!same_warp() || !later_.has(access::is_volatile) || report_.launch().kernel->module->arch < 70)
      return false;
    if (earlier_.has(access::is_atomic) || race_.order.handover_from(earlier_, later_.thread)) return false;
    note_gap(Diagnosis::Gap::between_accesses, "__syncwarp()");
    suggest_barrier();
    return explain(
        "this code was written for warps that run in lockstep; from sm_70 on lanes run independently, and "
        "volatile orders nothing",
        "put __syncwarp() between each write and the other lanes' reads, or use shuffles");
  }

  bool explain_strong_pair() {
    if (!earlier_.strong() || !later_.strong()) return false;
    if (earlier_.size != later_.size)
      return explain(fmt::format("accesses of {} and {} bytes are not atomic towards each other", later_.size,
                                 earlier_.size));
    if (race_.kind == Kind::volatile_race) return false;
    const bool mine = !later_.has_in_scope(earlier_);
    const Record& narrow = mine ? later_ : earlier_;
    suggest(Remedy::Type::widen_scope, narrow.site);
    return explain(fmt::format("{} has {} scope, but the other thread is in {}", name_at(narrow),
                               narrow.scope() == Scope::cluster ? "cluster" : "block",
                               report_.block_name((mine ? earlier_ : later_).block)),
                   "give it device scope");
  }

  // The later thread has seen a flag, a lock or a counter that the earlier one wrote.
  bool explain_handover() {
    const std::optional<Handover> handover = race_.order.handover_from(earlier_, later_.thread);
    diagnosis_.handover = handover;
    if (race_.order.seen_but_not_acquired(earlier_, later_.thread)) return explain_missing_acquire(handover);
    if (!handover || (!handover->write.same_thread(earlier_) && handover->write.block != earlier_.block)) {
      if (!handover || handover->write.has(access::reads) || same_block()) return false;
      return explain(
          fmt::format("{} read the value of {}, which does not carry a release of {}: only "
                      "read-modify-writes pass one on",
                      name_at(handover->read), name_at(handover->write), name_at(earlier_)));
    }

    const Record& flag = handover->write;
    const FenceNote& fenced = handover->writer_fence;
    if (flag.tick < earlier_.tick)
      return explain(fmt::format("{} comes after {}, which the other thread waited for", name_at(earlier_),
                                 name_at(flag)));
    if (!flag.same_thread(earlier_) && (flag.tick == earlier_.tick || same_block())) return false;
    if (!same_block() && fenced.block_scope && fenced.tick >= earlier_.tick) {
      diagnosis_.narrow_fence = fenced.site;
      suggest(Remedy::Type::widen_scope, fenced.site);
      return explain(fmt::format("the fence at {} has block scope, but the other thread is in {}",
                                 line(fenced.site), report_.block_name(later_.block)),
                     fmt::format("use __threadfence() at {}", line(fenced.site)));
    }
    if (flag.has(access::releases)) return false;
    note_gap(Diagnosis::Gap::before_flag, fence());
    suggest_fence(Remedy::Type::put_before, flag.site);
    return explain(
        fmt::format("{} is not released: no {} before {}", name_at(earlier_), fence(), name_at(flag)),
        fmt::format("put {} before {}, or make that a release", fence(), name_at(flag)));
  }

  // As in last-block-done code: the later block has read a count that other blocks had added to.
  bool explain_counter() {
    const SiteId counter = race_.order.last_counter();
    if (counter == SiteId{} || same_block() || race_.kind == Kind::same_value_race) return false;
    diagnosis_.handover.reset();
    suggest_fence(Remedy::Type::put_before, counter);
    suggest_fence(Remedy::Type::put_after, counter);
    std::string why = fmt::format("what the {} at {} read carries no release of {}",
                                  access_name(report_.site(counter)), line(counter), name_at(earlier_));
    if ((report_.launch().kernel->traits & abi::trait::syncs_blocks) == 0)
      why += ": the kernel has no __threadfence()";
    return explain(why,
                   "if that atomic hands the data over, put __threadfence() before it in the block that "
                   "gives, and after it in the block that takes");
  }

  bool explain_missing_acquire(const std::optional<Handover>& handover) {
    const FenceNote fenced = race_.order.last_fence(later_.thread);
    const std::string flag = handover ? name_at(handover->read) : "the read of the flag";
    if (fenced.block_scope && !same_block() && handover && fenced.tick >= handover->read.tick) {
      diagnosis_.narrow_fence = fenced.site;
      suggest(Remedy::Type::widen_scope, fenced.site);
      return explain(fmt::format("the fence at {} has block scope, but the other thread is in {}",
                                 line(fenced.site), report_.block_name(earlier_.block)),
                     fmt::format("use __threadfence() at {}", line(fenced.site)));
    }
    note_gap(Diagnosis::Gap::after_flag, fence());
    if (handover) suggest_fence(Remedy::Type::put_after, handover->read.site);
    suggest_fence(Remedy::Type::put_before, later_.site);
    return explain(
        fmt::format("{} is released but not acquired: no {} after {}", name_at(earlier_), fence(), flag),
        fmt::format("put {} after {}, or make that an acquire", fence(), flag));
  }

  void explain_missing_barrier() {
    diagnosis_.handover.reset();
    const bool one_line = report_.where(earlier_.site)->line == report_.where(later_.site)->line;
    const bool one_atomic = earlier_.has(access::is_atomic) != later_.has(access::is_atomic);
    std::string why = same_block() ? "no barrier orders these accesses" : "nothing orders these two blocks";
    std::string fix;
    if (race_.kind == Kind::same_value_race) {
      fix = "let one thread write it, or use an atomic";
    } else if (same_block() && !race_.order.in_current_interval(earlier_)) {
      why = "the other thread returned before the barrier, so the barrier does not order its access";
    } else if (same_block() && !one_line) {
      suggest_barrier();
      note_gap(Diagnosis::Gap::between_accesses, "__syncthreads()");
    } else if (!same_block() && report_.arena().find(race_.address) == nullptr && !one_atomic) {
      why +=
          "; between the blocks of a cluster that takes cluster.sync(), or an mbarrier with cluster scope on "
          "both sides";
    } else if (one_atomic) {
      why += ", and only one of the accesses is atomic";
    } else if (one_line) {
      suggest_barrier();
    }
    if (race_.kind == Kind::volatile_race) why += "; volatile makes that legal, but not predictable";
    explain(why, fix);
  }

  const LaunchReport& report_;
  const Race& race_;
  const Record& earlier_;
  const Record& later_;
  Finding& finding_;
  Diagnosis diagnosis_;
};

bool is_exempt_compaction(const LaunchReport& report, const Race& race) {
  return !race.earlier.writes() && race.earlier.block < race.later.block &&
         (report.launch().kernel->traits & abi::trait::waits_in_library) != 0 &&
         is_exempt(Exemption::compaction_in_place, report.site(race.earlier.site)) &&
         is_exempt(Exemption::compaction_in_place, report.site(race.later.site));
}

bool is_exempt_copy(const LaunchReport& report, const Race& race) {
  if (race.kind != Kind::same_value_race) return false;
  const abi::SharedVariable* dynamic = report.launch().kernel->dynamic_shared;
  const bool is_tritons = dynamic != nullptr && dynamic->name == abi::triton_buffer;
  return is_exempt(Exemption::copies_store_one_value, is_tritons ? Author::triton : Author::user) &&
         report.arena().find(race.address) == nullptr;
}

bool is_deliberate(const abi::Site& site) {
  const abi::SiteNote* note = noted_site(&site.where).note;
  return note != nullptr && note->deliberate != 0;
}

}  // namespace

void RaceReport::on_race(const Race& race) {
  if (screens_) return on_doubt();
  if (race.earlier.block != race.later.block && race.kind != Kind::same_value_race)
    depends_on_block_order_ = true;
  if (is_exempt_compaction(report_, race) || is_exempt_copy(report_, race)) return;
  if (report_.count_again(race.kind, race.later.site, race.earlier.site)) return;
  if (is_deliberate(report_.site(race.earlier.site)) || is_deliberate(report_.site(race.later.site))) return;
  const EarlierAccess earlier{
      {race.earlier.block, race.earlier.thread, race.earlier.site}, race.earlier.tick, race.address};
  report_.add(
      race.kind, {race.later.block, race.later.thread, race.later.site}, race.earlier.site,
      [&](Finding& finding) { RaceDescription(report_, race, finding).write(); }, &earlier);
}

bool RaceReport::count_again(Kind kind, SiteId site, std::uint64_t races) {
  return (kind == Kind::same_value_race || depends_on_block_order()) &&
         report_.count_again(kind, site, site, races);
}

}  // namespace warpsan::check
