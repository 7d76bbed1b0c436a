// The runtime functions that only code compiled for --profile calls.
//
// At each access and branch a lane notes its operand, waits for the lanes that a GPU would run with it, and
// asks for that group to be counted. The first of the group to go on counts for all.
#pragma once

#include <cstdint>

#include "abi/thread.h"

namespace warpsan {
extern "C" {

// At the start of a kernel, so that one with nothing to count differs from one that cannot count.
void __warpsan_begin_counting(abi::Thread* thread);
// An address with the number of bytes there, or the way that a branch takes.
void __warpsan_note_operand(abi::Thread* thread, std::uint64_t operand, std::uint64_t size);
// Stands in for __warpsan_converge, from sm_70 on.
std::uint32_t __warpsan_gather_lanes(abi::Thread* thread, std::uint32_t position, std::uint32_t after_spin);
// A GPU makes the access in pieces of `width` bytes.
void __warpsan_count_access(abi::Thread* thread, std::uint32_t lanes, std::uint32_t width,
                            std::uint32_t site);
void __warpsan_count_branch(abi::Thread* thread, std::uint32_t lanes, std::uint32_t site);
}
}  // namespace warpsan
