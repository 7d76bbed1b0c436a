// How undefined values are followed from their origin to their use.
//
//   bits = words[i];                          // Nothing wrote its upper half: the *origin*.
//   if (left < 32) bits &= (1u << left) - 1;  // This may clear the undefined bits.
//   if (bits == 0) return;                    // If it has not, this is their *use*.
//
// As in MemorySanitizer, a value has a *shadow*: the mask of its undefined bits, and the number of their
// origin. Compiled code computes the shadows of registers and of most local variables
// (compiler/instrument/values/). The runtime keeps those of all other memory, and only for undefined bytes.
//
// Most kernels never load an undefined byte, so a kernel is first compiled to follow only its unset local
// variables. If the check of a load finds such a byte, the launch is called off, its writes are undone, and
// it runs again with a version of the kernel that has trait::follows_loads. That version is lowered on
// demand. A kernel for which this is not possible has the trait from the start.
#pragma once

#include <cstdint>

#include "abi/thread.h"

namespace warpsan::abi {

// An origin is a number that the runtime has given out, or this plus the site that reads an unset local
// variable. The next site is its declaration.
inline constexpr std::uint32_t local_origin = 1U << 31;

enum class Use : std::uint32_t { branch, address, print, operand };

// The shadows of a call's result and arguments pass through these addresses, at which there is no memory.
inline constexpr std::uintptr_t result_area = 1U << 12;
inline constexpr std::uintptr_t argument_area = 1U << 15;

}  // namespace warpsan::abi

namespace warpsan {
extern "C" {

// The undefined bits of up to eight bytes.
std::uint64_t __warpsan_load_shadow(abi::Thread* thread, const void* address, std::uint64_t size);
// That of the first undefined byte, or 0. If nothing wrote that byte, it is the load at `site`.
std::uint32_t __warpsan_find_origin(abi::Thread* thread, const void* address, std::uint64_t size,
                                    std::uint32_t site);
// These two come after the write itself, which is part of the access at `site` that begins at `start`. Beyond
// eight bytes, `bits` repeats.
void __warpsan_store_shadow(abi::Thread* thread, const void* address, std::uint64_t size, const void* start,
                            std::uint64_t bits, std::uint32_t origin, std::uint32_t site);
void __warpsan_copy_shadow(abi::Thread* thread, const void* address, std::uint64_t size, const void* start,
                           const void* source, std::uint32_t site_of_source, std::uint32_t site);
void __warpsan_used_undefined(abi::Thread* thread, std::uint32_t origin, abi::Use use, std::uint32_t site);
}
}  // namespace warpsan
