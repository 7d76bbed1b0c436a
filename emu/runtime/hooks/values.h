// The shadows of a run of bytes, wherever those lie: in an allocation, in shared memory, or on a stack.
#pragma once

#include <span>
#include <vector>

#include "check/describe/undefined_report.h"
#include "runtime/launch/launch_state.h"

namespace warpsan {

class Shadows {
 public:
  // For the threads of `block`. Bytes outside their object count as defined.
  Shadows(BlockRun& block, const void* address, std::size_t size);

  // The index of the first undefined byte from `first` on, or else size().
  [[nodiscard]] std::size_t next_undefined(std::size_t first = 0) const;
  [[nodiscard]] bool are_defined() const { return next_undefined() == size_; }
  [[nodiscard]] ByteShadow at(std::size_t index) const;
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool are_global() const { return allocation_ != nullptr; }

  // As the actor loads them, which gives fresh bytes their origin. Empty if all are defined.
  [[nodiscard]] std::vector<ByteShadow> load(const check::Actor& actor) const;
  [[nodiscard]] OriginId origin_at(std::size_t index, const check::Actor& actor) const;
  [[nodiscard]] check::UnwrittenLoad load_from(std::size_t index, const check::Actor& actor) const;

  // These come after the bytes have been written.
  void define() const;
  void set(std::size_t index, ByteShadow shadow) const;
  void store(std::span<const ByteShadow> loaded) const;

 private:
  BlockRun& block_;
  std::uintptr_t address_;
  std::size_t size_;
  Allocation* allocation_ = nullptr;
  SharedMemory* shared_ = nullptr;
  std::size_t offset_;  // In either. On a stack, the address.
};

// Call before a load that may meet undefined bytes.
void check_load(abi::Thread* thread, const Shadows& shadows, std::uint32_t site);

// Returns whether compiled code can follow the undefined value that the thread has met. If the launch can
// start over so that it can, this does not return.
bool can_follow_loads(abi::Thread* thread);
// For when it cannot: the value counts as used where it is loaded.
void report_unfollowed(abi::Thread* thread, const Shadows& shadows, std::size_t index, std::uint32_t site);

}  // namespace warpsan
