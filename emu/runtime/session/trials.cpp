// The runtime's side of race tests: a piece of the program with a seed and with findings of its own.
#include <deque>
#include <mutex>
#include <vector>

#include "api/cudart/state.h"
#include "check/streams/stream_races.h"
#include "report/text.h"
#include "runtime/session/session.h"
#include "testing/warpsan/trial.h"

namespace warpsan::api {
namespace {

// Of the trials that have begun, what the scheduler goes back to after each. Guarded by its mutex.
std::vector<Scheduler::Choices>& outer_choices() {
  static auto* const choices = new std::vector<Scheduler::Choices>;
  return *choices;
}

// Work that was queued on one side of a trial's edge is judged on that side, and a stream race that was seen
// there is news on the other.
void reach_edge() {
  state().scheduler.wait(state().scheduler.all_submitted());
  if (state().race_checker) static_cast<StreamRaceChecker&>(*state().race_checker).forget_reported();
}

}  // namespace
}  // namespace warpsan::api

using namespace warpsan;

std::uint64_t __warpsan_current_seed() { return options().seed; }

int __warpsan_looks_for(const char* name) {
  const std::optional<Kind> kind = kind_named(name);
  if (!kind) return -1;
  return options().enabled(*kind) || kind == Kind::unsupported ? 1 : 0;
}

void __warpsan_begin_trial(std::uint64_t seed) {
  Scheduler& scheduler = api::state().scheduler;
  const std::lock_guard lock(scheduler.mutex());
  api::reach_edge();
  // Launches count from 0 again, so that a seed is the same schedule whichever tests ran before.
  api::outer_choices().push_back(scheduler.exchange_choices(Scheduler::Choices(seed)));
  hold_findings(seed);
}

void __warpsan_end_trial(WarpsanTrialJudge judge, void* context) {
  Scheduler& scheduler = api::state().scheduler;
  std::unique_lock lock(scheduler.mutex());
  api::reach_edge();
  scheduler.clear_sticky_error();
  scheduler.exchange_choices(api::outer_choices().back());
  api::outer_choices().pop_back();
  const Report held = take_held_findings();
  lock.unlock();

  std::deque<std::string> texts;
  std::vector<WarpsanTrialFinding> findings;
  for (const Entry& entry : held.entries()) {
    const Finding& finding = entry.finding;
    const Location* first = finding.locations.empty() ? nullptr : &finding.locations.front();
    findings.push_back({texts.emplace_back(name_of(finding.kind)).c_str(), finding.message.c_str(),
                        texts.emplace_back(render_text(entry, held.severity(entry), {})).c_str(),
                        first != nullptr ? first->file.c_str() : "", first != nullptr ? first->line : 0});
  }
  const WarpsanTrialFate fate = judge(context, findings.data(), findings.size());
  if (fate != warpsan_trial_drop) count_findings(held, fate == warpsan_trial_count_and_print);
}
