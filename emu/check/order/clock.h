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

class Clock {
 public:
  using Ticks = std::array<std::uint32_t, 32>;

  Clock() = default;
  Clock(std::uint64_t key, const Ticks& ticks);

  [[nodiscard]] bool empty() const { return root_ == nullptr; }
  [[nodiscard]] std::uint32_t at(std::uint64_t key, unsigned index) const;

  void join(const Clock& other) {
    if (other.root_ != nullptr && other.root_ != root_) join_different(other);
  }

 private:
  void join_different(const Clock& other);

  std::shared_ptr<const ClockNode> root_;
};

}  // namespace warpsan::check
