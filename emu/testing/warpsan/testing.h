// Race tests for any test framework. The same file builds with warpsan and with nvcc, from C++14 on.
//
// Each check waits for the device, runs a piece of host code, and waits again. What warpsan finds meanwhile
// belongs to that check: an expected finding leaves no trace, not even a sticky error, and any other also
// counts in the report files and the exit status of the run. Checks may nest, but not run side by side.
#pragma once

#include <cuda_runtime_api.h>

#include <algorithm>
#include <exception>
#include <string>
#include <utility>
#include <vector>

#include "trial.h"

namespace warpsan {
namespace testing {

// A schedule, as --seed takes it.
using Seed = std::uint64_t;
constexpr Seed index_order = 0, reverse_order = UINT64_MAX;

struct Finding {
  std::string kind;  // "data-race"
  std::string message;
  std::string report;  // As `warpsan run` prints it.
  std::string file;    // Of its first location; empty without one.
  unsigned line;
};

// What happened in one run of a piece of code. On a GPU there are no findings.
struct Observation {
  Seed seed = 0;
  std::vector<Finding> findings;
  cudaError_t error = cudaSuccess;  // The last one, unless the code has taken it.
  std::string trouble;              // A std::exception that it threw, or why it was not run.

  bool has(const std::string& kind) const {
    return std::any_of(findings.begin(), findings.end(), [&](const Finding& f) { return f.kind == kind; });
  }
  bool is_clean() const { return findings.empty() && error == cudaSuccess && trouble.empty(); }
};

struct Verdict {
  enum Status { passed, failed, skipped };

  // A skipped check has not failed.
  explicit operator bool() const { return status != failed; }

  Status status;
  std::string text;  // Why it failed or was skipped, with the seed and the report.
};

inline bool on_emulator() { return __warpsan_begin_trial != nullptr; }

inline Seed current_seed() { return on_emulator() ? __warpsan_current_seed() : 1; }

// Those of `warpsan explore`: index order, reverse order, then the seeds from the current one on.
inline Seed schedule(unsigned i) {
  if (i < 2) return i == 0 ? index_order : reverse_order;
  const Seed first = current_seed();
  return (first == index_order || first == reverse_order ? 1 : first) + (i - 2);
}

namespace detail {

using Expectation = bool (*)(const Observation& seen, const std::string& kind);

// Ends the trial also when a framework's own exception, such as that of a failed assertion, passes through.
// Nobody will show the findings then, so the runtime prints them.
class Trial {
 public:
  Trial(Observation& seen, Expectation expects, std::string kind)
      : seen_(seen), expects_(expects), kind_(std::move(kind)) {
    if (on_emulator()) __warpsan_begin_trial(seen.seed);
  }
  Trial(const Trial&) = delete;
  Trial& operator=(const Trial&) = delete;

  ~Trial() {
    const cudaError_t waited = cudaDeviceSynchronize(), last = cudaGetLastError();
    seen_.error = waited != cudaSuccess ? waited : last;
    if (on_emulator()) __warpsan_end_trial(judge, this);
  }

  void ran_to_its_end() { ended_ = true; }

 private:
  static WarpsanTrialFate judge(void* context, const WarpsanTrialFinding* findings, std::size_t count) {
    const Trial& trial = *static_cast<const Trial*>(context);
    for (const WarpsanTrialFinding* f = findings; f != findings + count; ++f)
      trial.seen_.findings.push_back({f->kind, f->message, f->report, f->file, f->line});
    if (!trial.ended_) return warpsan_trial_count_and_print;
    return trial.expects_(trial.seen_, trial.kind_) ? warpsan_trial_drop : warpsan_trial_count;
  }

  Observation& seen_;
  Expectation expects_;
  std::string kind_;
  bool ended_ = false;
};

inline bool expects_nothing(const Observation&, const std::string&) { return false; }
inline bool expects_anything(const Observation&, const std::string&) { return true; }

// After `unsupported` the code did not run as it would on a GPU, so that is never passed over.
inline bool expects_kind(const Observation& seen, const std::string& kind) {
  return seen.has(kind) && (kind == "unsupported" || !seen.has("unsupported"));
}

template <class Code>
Observation run(Code&& code, Seed seed, Expectation expects, const std::string& kind = {}) {
  Observation seen;
  seen.seed = seed;
  seen.error = cudaDeviceSynchronize();
  if (seen.error != cudaSuccess) {
    seen.trouble = "it was not run, because the device had failed before";
    return seen;
  }
  cudaGetLastError();
  {
    Trial trial(seen, expects, kind);
    try {
      code();
    } catch (const std::exception& error) {
      seen.trouble = std::string("it threw: ") + error.what();
    }
    trial.ran_to_its_end();
  }
  return seen;
}

inline std::string name_of(Seed seed, unsigned run) {
  if (!on_emulator()) return "run " + std::to_string(run + 1) + " on the GPU";
  if (seed == reverse_order) return "seed reverse (reverse order)";
  return "seed " + std::to_string(seed) + (seed == index_order ? " (index order)" : "");
}

inline Verdict failure(const std::string& what, const Observation& seen, unsigned run = 0) {
  std::string text = what + (on_emulator() ? " under " : " in ") + name_of(seen.seed, run) + "\n";
  for (const Finding& finding : seen.findings) text += "\n" + finding.report;
  if (!seen.trouble.empty()) text += "\n" + seen.trouble + "\n";
  if (seen.error != cudaSuccess)
    text += std::string("\nCUDA's error: ") + cudaGetErrorName(seen.error) + "\n";
  return {Verdict::failed, text};
}

inline Verdict only_on_emulator(const std::string& what) {
  return {Verdict::skipped, "skipped on a GPU, without running the code: " + what};
}

// For a range, where it first differs. The last parameter prefers this overload.
template <class T>
auto where(const T& one, const T& other, int) -> decltype(*one.begin() == *other.begin(), std::string()) {
  const auto at = std::mismatch(one.begin(), one.end(), other.begin(), other.end()).first;
  return ", first at element " + std::to_string(std::distance(one.begin(), at));
}

template <class T>
std::string where(const T&, const T&, long) {
  return {};
}

struct Equal {
  template <class T>
  bool operator()(const T& one, const T& other) const {
    return one == other;
  }
};

template <class T>
std::string where(const T& one, const T& other, const Equal&) {
  return where(one, other, 0);
}

// Another comparison says nothing about single elements.
template <class T, class Same>
std::string where(const T&, const T&, const Same&) {
  return {};
}

// Fails if a run is not clean. Otherwise sets `difference`, unless all results are the same.
template <class Code, class Same>
Verdict compare_results(unsigned schedules, Code& code, const Same& same, std::string& difference) {
  if (schedules < 2) return {Verdict::failed, "comparing results takes at least two schedules"};
  std::vector<typename std::decay<decltype(code())>::type> results;
  for (unsigned i = 0; i < schedules && difference.empty(); ++i) {
    const Observation seen = run([&] { results.push_back(code()); }, schedule(i), expects_nothing);
    if (!seen.is_clean()) return failure("not clean", seen, i);
    if (i == 0) continue;
    const typename decltype(results)::value_type &first = results.front(), &latest = results.back();
    if (!same(first, latest))
      difference = "the result of " + name_of(seen.seed, i) + " differs from that of " +
                   name_of(index_order, 0) + where(first, latest, same);
    results.pop_back();
  }
  return {Verdict::passed, {}};
}

}  // namespace detail

// Runs `code` and returns what happened, for assertions of your own. Nothing of it counts against the run.
template <class Code>
Observation observe(Code&& code, Seed seed = current_seed()) {
  return detail::run(code, seed, detail::expects_anything);
}

// `code` gets no finding, not even a warning, leaves no CUDA error, and throws no std::exception.
template <class Code>
Verdict check_clean(Code&& code) {
  const Observation seen = detail::run(code, current_seed(), detail::expects_nothing);
  return seen.is_clean() ? Verdict{Verdict::passed, {}} : detail::failure("not clean", seen);
}

// The same in each of so many schedules. A GPU runs it that often.
template <class Code>
Verdict check_clean(unsigned schedules, Code&& code) {
  if (schedules == 0) return {Verdict::failed, "a check takes at least one schedule"};
  for (unsigned i = 0; i < schedules; ++i) {
    const Observation seen = detail::run(code, schedule(i), detail::expects_nothing);
    if (!seen.is_clean()) return detail::failure("not clean", seen, i);
  }
  return {Verdict::passed, {}};
}

// `code` gets a finding of this kind. What comes with it is passed over: other findings, CUDA errors and a
// std::exception.
template <class Code>
Verdict check_finding(const std::string& kind, Code&& code) {
  if (!on_emulator()) return detail::only_on_emulator("only warpsan can find a " + kind);
  if (kind == "order-dependence" || kind == "float-order")
    return {Verdict::failed, "one run cannot show " + kind + "; check that the result varies instead"};
  const int looks = __warpsan_looks_for(kind.c_str());
  if (looks < 0) return {Verdict::failed, "'" + kind + "' is not a kind of finding"};
  if (looks == 0) return {Verdict::failed, kind + " is switched off; --checks " + kind + " switches it on"};
  const Observation seen = detail::run(code, current_seed(), detail::expects_kind, kind);
  if (detail::expects_kind(seen, kind)) return {Verdict::passed, {}};
  return detail::failure(seen.has(kind) ? "not modelled" : "no " + kind, seen);
}

// `code` is clean and returns the same value in each of so many schedules. A GPU runs it that often.
template <class Code, class Same = detail::Equal>
Verdict check_same_result(unsigned schedules, Code&& code, Same same = {}) {
  std::string difference;
  const Verdict verdict = detail::compare_results(schedules, code, same, difference);
  return difference.empty() ? verdict : Verdict{Verdict::failed, difference};
}

// `code` is clean, but returns another value in one of so many schedules: it has an order-dependence.
template <class Code, class Same = detail::Equal>
Verdict check_result_varies(unsigned schedules, Code&& code, Same same = {}) {
  if (!on_emulator()) return detail::only_on_emulator("only warpsan can choose a schedule");
  std::string difference;
  const Verdict verdict = detail::compare_results(schedules, code, same, difference);
  if (!verdict || !difference.empty()) return verdict;
  return {Verdict::failed, "the result is the same in " + std::to_string(schedules) + " schedules, from " +
                               detail::name_of(current_seed(), 0)};
}

}  // namespace testing
}  // namespace warpsan
