// The threads of one block that can run, in the order in which they will.
#pragma once

#include <array>
#include <cstdint>

#include "model/events.h"

namespace warpsan::exec {

class ReadyQueue {
 public:
  [[nodiscard]] unsigned size() const { return back_ - front_; }
  [[nodiscard]] bool empty() const { return front_ == back_; }
  [[nodiscard]] ThreadId operator[](unsigned position) const {
    return ring_[(front_ + position) % ring_.size()];
  }

  void clear() { front_ = back_ = 0; }
  void push_back(ThreadId thread) { ring_[back_++ % ring_.size()] = thread; }
  void push_front(ThreadId thread) { ring_[--front_ % ring_.size()] = thread; }
  ThreadId pop_front() { return ring_[front_++ % ring_.size()]; }

 private:
  unsigned front_ = 0;
  unsigned back_ = 0;
  std::array<ThreadId, abi::max_block_threads> ring_{};
};

}  // namespace warpsan::exec
