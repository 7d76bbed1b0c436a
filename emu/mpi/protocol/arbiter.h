// Decides what happens next when every rank waits. It lives in rank 0.
//
// Invariant: it acts only when each rank has reported a standstill and every notice that was sent has been
// received. What the ranks have done by then does not depend on timing, so neither does any decision.
#pragma once

#include <cstdint>
#include <optional>
#include <utility>
#include <vector>

#include "model/finding.h"
#include "model/options.h"
#include "model/random.h"
#include "mpi/protocol/notices.h"

namespace warpsan::mpi {

struct Verdict {
  std::vector<std::pair<int, Decision>> decisions{};  // By rank. None after a deadlock that nothing can end.
  std::optional<Finding> deadlock{};
};

class Arbiter {
 public:
  // How long ranks may poll in vain before sends are buffered, and before a bare polling loop is a wait.
  static constexpr double seconds_before_buffering = 2;
  static constexpr double seconds_before_deadlock = 10;

  Arbiter(int ranks, const Options& options);

  // `now` is in seconds. Empty unless the whole job stands still.
  std::optional<Verdict> hear(int rank, Standstill standstill, double now);

 private:
  [[nodiscard]] bool is_quiet() const;
  Verdict judge(double fruitless_seconds);
  Verdict choose();
  [[nodiscard]] Verdict break_deadlock() const;
  [[nodiscard]] Verdict buffer_sends() const;
  Verdict give_turn(const std::vector<int>& ranks, Decision decision);
  [[nodiscard]] std::vector<int> ranks_that(bool Standstill::* property) const;

  const std::uint64_t seed_;
  const std::uint64_t seeded_choices_;
  Random random_;
  std::vector<std::optional<Standstill>> standstills_;
  std::vector<std::uint64_t> last_turns_;
  std::uint64_t turns_ = 0;
  std::uint64_t choices_ = 0;
  std::uint64_t choices_at_last_refusal_ = 0;
  std::uint64_t activity_ = UINT64_MAX;
  double last_activity_time_ = 0;
};

// Adds the call to the finding's locations, or to its context if its place is unknown.
void add_call(Finding& finding, const CallPlace& call, const char* role, const std::string& note);

}  // namespace warpsan::mpi
