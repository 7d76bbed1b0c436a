// The rules that give a kernel its traits: the facts about it that let the runtime skip work. For example, in
// a kernel without fences no block can order another, so the race detector needs no clocks there.
//
// Nothing here knows LLVM, so the race detector's tests apply the same rules to their own programs.
#pragma once

#include <cstdint>

#include "abi/module.h"
#include "abi/primitives.h"

namespace warpsan::compiler {

// What one function does, with all that it calls.
class Traits {
 public:
  // Of a function that is compiled elsewhere.
  static constexpr Traits of_unknown_code() {
    Traits all;
    all.add(abi::trait::all & ~abi::trait::waits_in_library);  // That one would grant an exemption.
    return all;
  }

  // `traits` are from abi::trait.
  constexpr void add(std::uint64_t traits) { bits_ |= traits; }
  [[nodiscard]] constexpr bool has(std::uint64_t any_of) const { return (bits_ & any_of) != 0; }

  // `flags` are from abi::access.
  constexpr void add_access(std::uint32_t flags, bool may_be_shared, bool may_be_global) {
    const bool block_scope = (flags & abi::access::block_scope) != 0;
    if (block_scope) add(abi::trait::block_scopes);
    if ((flags & abi::access::releases) != 0) add_release(block_scope ? Scope::block : Scope::device);
    if ((flags & abi::access::observes) == 0) return;
    if (may_be_shared) add(abi::trait::observes_shared);
    if (may_be_global) add(abi::trait::observes_global | abi::trait::communicates);
  }

  // A fence, or anything else that makes a thread's earlier accesses available to others.
  constexpr void add_release(Scope scope) {
    releases_to_block_ = true;
    releases_to_device_ |= scope >= Scope::device;
  }

  constexpr void add_fence(Scope scope) {
    add_release(scope);
    if (scope >= Scope::device) add(abi::trait::fences_device);
    if (scope == Scope::system) add(abi::trait::fences_system);
  }

  constexpr void add_barrier(bool of_whole_block) {
    add(abi::trait::barriers | (of_whole_block ? 0 : abi::trait::syncs_threads));
  }

  constexpr void add_warp_barrier(bool of_whole_warp) {
    add(of_whole_warp ? abi::trait::syncs_warps : abi::trait::syncs_threads);
  }

  // Before sm_70, the lanes that happen to run together are ordered at a volatile access or a warp barrier.
  constexpr void add_lockstep() { add(abi::trait::syncs_threads); }

  // Adds what a callee may do. Returns whether that was anything new.
  constexpr bool include(const Traits& callee) {
    const Traits before = *this;
    bits_ |= callee.bits_;
    releases_to_block_ |= callee.releases_to_block_;
    releases_to_device_ |= callee.releases_to_device_;
    return *this != before;
  }

  // For abi::Kernel::traits. A release orders threads only if the kernel also has a read that can observe it.
  [[nodiscard]] constexpr std::uint64_t of_kernel() const {
    using namespace abi::trait;
    return bits_ | (releases_to_block_ && has(observes_shared | observes_global) ? syncs_threads : 0) |
           (releases_to_device_ && has(observes_global) ? syncs_blocks : 0);
  }

  constexpr bool operator==(const Traits&) const = default;

 private:
  std::uint64_t bits_ = 0;
  bool releases_to_block_ = false;
  bool releases_to_device_ = false;
};

}  // namespace warpsan::compiler
