// A sparse vector clock: a map from keys to 32 ticks each, where an absent tick is 0.
//
// Invariant: nodes never change once made, so a copy is free and clocks share all that they agree on. A join
// costs time for the difference only, which keeps a million threads that release one counter linear.
//
// Not thread-safe: a clock and its copies stay on one worker.
#pragma once

#include <array>
#include <boost/smart_ptr/intrusive_ptr.hpp>
#include <cstdint>

namespace warpsan::check {

struct ClockNode {
  mutable std::uint32_t references = 0;
  std::uint64_t prefix = 0;      // The key of a leaf; in a branch, the bits above `branch_bit`.
  std::uint64_t branch_bit = 0;  // 0 in a leaf.
};

void destroy(const ClockNode* node);
inline void intrusive_ptr_add_ref(const ClockNode* node) { ++node->references; }
inline void intrusive_ptr_release(const ClockNode* node) {
  if (--node->references == 0) destroy(node);
}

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

  boost::intrusive_ptr<const ClockNode> root_;
};

}  // namespace warpsan::check
