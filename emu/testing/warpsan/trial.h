// The C interface between <warpsan/testing.h> and warpsan's runtime. Tests use that header, not this one.
//
// The functions are weak, so they are null in a program that is linked with NVIDIA's runtime.
#pragma once

#include <cstddef>
#include <cstdint>

extern "C" {

struct WarpsanTrialFinding {
  const char* kind;
  const char* message;
  const char* report;  // As `warpsan run` prints it.
  const char* file;    // Of its first location; empty without one.
  unsigned line;
};

// What becomes of a trial's findings in the report and the exit status of the whole run.
enum WarpsanTrialFate : int { warpsan_trial_drop, warpsan_trial_count, warpsan_trial_count_and_print };

using WarpsanTrialJudge = WarpsanTrialFate (*)(void* context, const WarpsanTrialFinding* findings,
                                               std::size_t count);

// The seed of the innermost trial, or else of the run.
[[gnu::weak]] std::uint64_t __warpsan_current_seed();

// 1 if findings of this kind are looked for, 0 if they are switched off, and -1 if there is no such kind.
[[gnu::weak]] int __warpsan_looks_for(const char* kind);

// Both wait for all queued work. Between them, work follows `seed` and its findings are held back. The end
// also clears the sticky error.
[[gnu::weak]] void __warpsan_begin_trial(std::uint64_t seed);
[[gnu::weak]] void __warpsan_end_trial(WarpsanTrialJudge judge, void* context);
}
