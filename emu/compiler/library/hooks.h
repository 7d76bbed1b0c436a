// The hooks that are inlined into device code, from bitcode. The compiler passes constants for sizes, flags
// and operations, so each call shrinks to the few instructions of its own case. The other hooks are in
// abi/hooks.h.
#pragma once

#include <cstdint>

#include "abi/hooks.h"

namespace warpsan {
extern "C" {

// Checks that the access is aligned and lies in the `limit` bytes at `begin`.
void __warpsan_inline_bounds(abi::Thread* thread, void* address, std::uint64_t size, std::uint64_t alignment,
                             const void* begin, std::uint64_t limit, std::uint32_t site);
// The remaining checks of an access to a shared variable.
void __warpsan_inline_shared(abi::Thread* thread, void* address, std::uint64_t size, std::uint64_t alignment,
                             std::uint64_t value, std::uint32_t flags, std::uint32_t site);
// All checks of an access through a pointer into `region`.
void __warpsan_inline_region(abi::Thread* thread, const abi::Region* region, void* address,
                             std::uint64_t size, std::uint64_t alignment, std::uint64_t value,
                             std::uint32_t flags, std::uint32_t site);

// Returns the old value. Other workers and the host can reach only global memory.
std::uint64_t __warpsan_inline_atomic(abi::Thread* thread, void* address, std::uint64_t operand,
                                      std::uint64_t compare, AtomicOp op, AtomicType type,
                                      std::uint32_t may_be_global);
// The value that the atomic leaves.
std::uint64_t __warpsan_inline_apply(std::uint64_t old, std::uint64_t operand, std::uint64_t compare,
                                     AtomicOp op, AtomicType type);
// Tells the engine of a strong write that changes memory, for which another thread may be waiting.
void __warpsan_inline_note_write(abi::Thread* thread, std::uint64_t old, std::uint64_t value);

void __warpsan_inline_take_turn(abi::Thread* thread, const void* address, std::uint32_t site);
void __warpsan_inline_use(abi::Thread* thread, std::uint32_t taint, std::uint32_t site);
void __warpsan_inline_leave_loop(abi::Thread* thread, const abi::LoopWatch* watch);

// Checks that `more` bytes below `frame` are still the thread's stack.
void __warpsan_inline_stack(abi::Thread* thread, const void* frame, std::uint64_t more, std::uint32_t site);
// These keep abi::Thread::call_path.
std::uint64_t __warpsan_inline_enter_call(abi::Thread* thread, std::uint32_t site);
void __warpsan_inline_leave_call(abi::Thread* thread, std::uint64_t path);
}
}  // namespace warpsan
