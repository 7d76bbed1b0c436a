// The fibers of one block that can run, in the order in which they will. Each is named by a thread that it
// runs.
//
// Lanes of a warp that become ready together are queued in the seed's order of lanes: turn n belongs to lane
// n ^ lane_order. So order 0 gives lanes 0, 1, 2, 3 and so on, and order 1 gives lanes 1, 0, 3, 2.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "model/events.h"

namespace warpsan::exec {

class ReadyQueue {
 public:
  // Empties the queue.
  void start(unsigned lane_order) {
    front_ = back_ = 0;
    lane_order_ = lane_order;
  }

  [[nodiscard]] unsigned size() const { return back_ - front_; }
  [[nodiscard]] bool empty() const { return front_ == back_; }
  [[nodiscard]] ThreadId operator[](unsigned position) const {
    return ring_[(front_ + position) % ring_.size()];
  }

  void push_back(ThreadId thread) { ring_[back_++ % ring_.size()] = thread; }
  void push_front(ThreadId thread) { ring_[--front_ % ring_.size()] = thread; }
  ThreadId pop_front() { return ring_[front_++ % ring_.size()]; }

  void push_back(unsigned warp, LaneMask lanes) {
    if (lanes != 0 && (lanes & (lanes - 1)) == 0) return push_back(thread_at(warp, std::countr_zero(lanes)));
    back_ = write_from(back_, warp, lanes);
  }
  void push_front(unsigned warp, LaneMask lanes) { write_from(front_ -= std::popcount(lanes), warp, lanes); }

  [[nodiscard]] unsigned lane_order() const { return lane_order_; }
  // Bit n of the result says whether turn n belongs to one of these lanes.
  [[nodiscard]] LaneMask turns_of(LaneMask lanes) const {
    if (lanes == ~LaneMask{0}) return lanes;
    // Each bit of the order swaps neighbouring groups of 1, 2, 4, 8 or 16 lanes.
    static constexpr std::array<LaneMask, 5> lower{0x55555555, 0x33333333, 0x0f0f0f0f, 0x00ff00ff,
                                                   0x0000ffff};
    for (unsigned order = lane_order_; order != 0; order &= order - 1) {
      const unsigned bit = std::countr_zero(order);
      lanes = (lanes & lower[bit]) << (1U << bit) | (lanes >> (1U << bit) & lower[bit]);
    }
    return lanes;
  }
  // The one of these lanes whose turn comes first.
  [[nodiscard]] ThreadId first_of(unsigned warp, LaneMask lanes) const {
    return thread_at(warp, std::countr_zero(turns_of(lanes)) ^ lane_order_);
  }

 private:
  // Returns the position after the last lane.
  unsigned write_from(unsigned position, unsigned warp, LaneMask lanes) {
    for_each_lane(turns_of(lanes), [&](unsigned turn) {
      ring_[position++ % ring_.size()] = thread_at(warp, turn ^ lane_order_);
    });
    return position;
  }

  unsigned front_ = 0;
  unsigned back_ = 0;
  unsigned lane_order_ = 0;
  std::array<ThreadId, abi::max_block_threads> ring_{};
};

}  // namespace warpsan::exec
