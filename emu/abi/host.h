// What instrumented host code calls and reads.
#pragma once

#include <cstdint>

#include "abi/module.h"

extern "C" {

// The user's call that led to the running CUDA runtime function; null in code that warpsan did not compile.
extern thread_local const warpsan::abi::SourceLocation* __warpsan_call_site;

// Host code calls __warpsan_host_access before it touches an address with `address - begin < size`.
// Range 0 is the device arena. Range 1 spans all memory given to cudaHostRegister or in use by MPI.
struct WarpsanAddressRange {
  std::uintptr_t begin;
  std::uintptr_t size;
};
extern WarpsanAddressRange __warpsan_watched[2];

// `flags` are from abi::access: reads, writes, is_atomic, is_volatile.
void __warpsan_host_access(const void* address, std::uint64_t size, std::uint32_t flags,
                           const warpsan::abi::SourceLocation* where);

// Counts the waits of host threads for the GPU. See streams/waits_of_threads.h.
extern std::uint64_t __warpsan_waits;
// Its value when this thread may last have synchronised with another. All ones wherever that is not known.
extern thread_local std::uint64_t __warpsan_waits_seen;

// Host code is about to store or pass on `result`, which it has computed from `origin`, a pointer into range
// 0.
void __warpsan_pointer_derived(const void* origin, const void* result);
// It is about to free or delete `size` bytes. For free() the size is 0, and for a delete without one it is 1.
void __warpsan_host_free(void* address, std::uint64_t size, const warpsan::abi::SourceLocation* where);

// Called before MPI_Init, and before a `function` of MPI's profiling interface, which warpsan does not see.
void __warpsan_starting_mpi();
void __warpsan_bypassing_mpi(const char* function, const warpsan::abi::SourceLocation* where);

// Spans MPI's shared windows. Code that uses MPI says when it has stored what may be pointers there, and when
// it is about to touch `address` through a `pointer` that it has loaded from a `holder` there.
extern WarpsanAddressRange __warpsan_windows;
void __warpsan_pointers_stored(const void* address, std::uint64_t size,
                               const warpsan::abi::SourceLocation* where);
void __warpsan_pointer_followed(const void* holder, const void* pointer, const void* address,
                                const warpsan::abi::SourceLocation* where);
}
