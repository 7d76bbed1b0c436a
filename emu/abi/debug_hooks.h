// The runtime functions that device code calls only if it was compiled with -G. They do nothing unless the
// program runs under warpsan's gdb extension.
#pragma once

#include <cstdint>

#include "abi/thread.h"

namespace warpsan::abi {

// Why a thread lets others run.
enum class Wait : std::uint32_t { barrier, warp_operation, convergence, loop, turn };

}  // namespace warpsan::abi

namespace warpsan {
extern "C" {

// At the start and at the end of a kernel.
void __warpsan_debug_enter(abi::Thread* thread);
void __warpsan_debug_leave(abi::Thread* thread);

// Around each hook that may switch threads. From the caller's two pointers a debugger can show its frames.
void __warpsan_debug_wait(abi::Thread* thread, abi::Wait wait, void* frame, void* stack);
void __warpsan_debug_resume(abi::Thread* thread);

// Before each access that another thread could race with. `flags` are from abi::access.
void __warpsan_debug_access(abi::Thread* thread, const void* address, std::uint64_t size, std::uint32_t flags,
                            std::uint32_t line, std::uint32_t column);
}
}  // namespace warpsan
