// A sparse vector clock: a map from keys to 32 ticks each, where an absent tick is 0.
//
// Invariant: nodes never change once made, so a copy is free and clocks share all that they agree on. A join
// costs time for the difference only, which keeps a million threads that release one counter linear.
#pragma once

#include <array>
#include <cstdint>
#include <memory>

namespace warpsan::check {

struct ClockNode;

// What else a clock can carry. Each is itself a clock, which is passed on wherever the main one is.
enum class Part : std::uint8_t {
  completions,  // How many phases of an mbarrier, or copies or products of a thread, are known to be over.
  // The accesses that came before
  executed,       // an arrival at an mbarrier or a cluster's barrier, even a relaxed one;
  arrived,        // an arrival at an mbarrier;
  shared_fenced,  // a fence.proxy.async for shared memory,
  global_fenced,  // or for global memory;
  inits_fenced,   // a fence.mbarrier_init;
  maps_released,  // a releasing fence.proxy.tensormap,
  maps_acquired,  // which an acquiring one has followed.
  count
};

class Clock {
 public:
  using Ticks = std::array<std::uint32_t, 32>;

  Clock() = default;
  Clock(std::uint64_t key, const Ticks& ticks);

  [[nodiscard]] bool empty() const { return root_ == nullptr && parts_ == nullptr; }
  [[nodiscard]] std::uint32_t at(std::uint64_t key, unsigned index) const;

  void join(const Clock& other) {
    if (other.root_ != nullptr && other.root_ != root_) join_different(other);
    if (other.parts_ != nullptr && other.parts_ != parts_) join_parts(other);
  }

  [[nodiscard]] const Clock& part(Part which) const;
  // Joins the main clock of `other` to that part.
  void add_to(Part which, const Clock& other);
  [[nodiscard]] Clock only_parts() const;

  // True only for copies of one clock.
  [[nodiscard]] bool is_same(const Clock& other) const {
    return root_ == other.root_ && parts_ == other.parts_;
  }

 private:
  using Parts = std::array<Clock, static_cast<std::size_t>(Part::count)>;

  void join_different(const Clock& other);
  void join_parts(const Clock& other);

  std::shared_ptr<const ClockNode> root_;
  std::shared_ptr<const Parts> parts_;  // Null in a kernel that has none of those instructions.
};

}  // namespace warpsan::check
