// The runtime's side of race tests: a piece of the program with a seed and with findings of its own.
#include <deque>
#include <mutex>
#include <vector>

#include "report/text.h"
#include "runtime/context/context.h"
#include "runtime/launch/launch.h"
#include "runtime/session/session.h"
#include "testing/warpsan/trial.h"

using namespace warpsan;

namespace {

// Of the trials that have begun, what the scheduler goes back to after each.
struct OpenTrials {
  std::vector<Scheduler::Choices> outer_choices;
};

std::vector<Scheduler::Choices>& outer_choices() {
  return runtime::context().state_of<OpenTrials>().outer_choices;
}

// Work that was queued on one side of a trial's edge is judged on that side, and a stream race that was seen
// there is news on the other.
void reach_edge() {
  runtime::context().has_been_called = true;
  runtime::context().scheduler.wait(runtime::context().scheduler.all_submitted());
  if (runtime::context().race_checker) runtime::context().race_checker->forget_reported();
}

}  // namespace

std::uint64_t __warpsan_current_seed() { return options().seed; }

int __warpsan_looks_for(const char* name) {
  const std::optional<Kind> kind = kind_named(name);
  if (!kind) return -1;
  return options().enabled(*kind) || kind == Kind::unsupported ? 1 : 0;
}

void __warpsan_begin_trial(std::uint64_t seed) {
  Scheduler& scheduler = runtime::context().scheduler;
  const std::lock_guard lock(scheduler.mutex());
  reach_edge();
  // Launches count from 0 again, so that a seed is the same schedule whichever tests ran before.
  outer_choices().push_back(scheduler.exchange_choices(Scheduler::Choices(seed)));
  forget_kernel_histories();
  hold_findings(seed);
}

void __warpsan_end_trial(WarpsanTrialJudge judge, void* context) {
  Scheduler& scheduler = runtime::context().scheduler;
  std::unique_lock lock(scheduler.mutex());
  reach_edge();
  scheduler.clear_sticky_error();
  scheduler.exchange_choices(outer_choices().back());
  outer_choices().pop_back();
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
