// The runtime functions that compiled device code calls.
//
// A `site` is a program-wide number: Module::site_base plus an index into Module::sites. A `value` is what a
// write stores: its bits, repeated if the access is longer than eight bytes, or for access::copies their
// address.
#pragma once

#include <cstdint>

#include "abi/primitives.h"
#include "abi/thread.h"

namespace warpsan::abi {

// `taint` is 0, or 1 plus the site of the shuffle that took the value from an absent lane.
struct WarpResult {
  std::uint64_t value;
  std::uint64_t taint;
};

}  // namespace warpsan::abi

namespace warpsan {
extern "C" {

abi::Thread* __warpsan_current_thread();

// Memory
const abi::Region* __warpsan_find_region(abi::Thread* thread, const void* pointer);
// Every check, for an access that the inline ones could not place.
void __warpsan_check_access(abi::Thread* thread, const abi::Region* region, void* address, std::uint64_t size,
                            std::uint64_t alignment, std::uint64_t value, std::uint32_t site);
// The access is misaligned, or outside the object of `limit` bytes at `begin`.
[[noreturn]] void __warpsan_bad_access(abi::Thread* thread, const void* address, std::uint64_t size,
                                       std::uint64_t alignment, const void* begin, std::uint64_t limit,
                                       std::uint32_t site);
void __warpsan_check_shared_races(abi::Thread* thread, void* address, std::uint64_t size, std::uint64_t value,
                                  std::uint32_t site);
void __warpsan_check_races(abi::Thread* thread, const abi::Region* region, void* address, std::uint64_t size,
                           std::uint64_t value, std::uint32_t site);
// The access reads or writes the poison value, or its memory `holds_undefined`.
void __warpsan_met_poison(abi::Thread* thread, void* address, std::uint64_t size, std::uint32_t site);
void __warpsan_start_copy(abi::Thread* thread, void* shared, const void* global, std::uint32_t size,
                          std::uint32_t source_size, std::uint32_t site);
void __warpsan_commit_copies(abi::Thread* thread);
void __warpsan_await_copies(abi::Thread* thread, std::uint32_t keep, std::uint32_t site);
Space __warpsan_find_space(abi::Thread* thread, const void* address);

// Synchronisation
std::uint32_t __warpsan_wait_at_barrier(abi::Thread* thread, std::uint32_t number, std::uint32_t threads,
                                        std::uint32_t predicate, BarrierOp op, Alignment alignment);
abi::WarpResult __warpsan_meet_warp(abi::Thread* thread, std::uint32_t mask, std::uint64_t value,
                                    std::uint32_t b, std::uint32_t c, WarpOp op, std::uint32_t taint);
void __warpsan_used_absent_value(abi::Thread* thread, std::uint32_t taint, std::uint32_t site);
// Waits for the lanes that a GPU would keep together; those at the lowest `position` go first.
// Lanes that spin are waited for only `after_spin`.
std::uint32_t __warpsan_converge(abi::Thread* thread, std::uint32_t position, std::uint32_t after_spin);
void __warpsan_pass_fence(abi::Thread* thread, Order order, Scope scope, std::uint32_t site);

// Scheduling
// Precedes a strong access whose place in the schedule matters.
void __warpsan_arrived_at_grid(abi::Thread* thread, std::uint64_t round);
void __warpsan_take_turn(abi::Thread* thread, const void* address, std::uint32_t site);
void __warpsan_changed_memory(abi::Thread* thread);
void __warpsan_pass_loop(abi::Thread* thread, abi::LoopWatch* watch, std::uint64_t state, std::uint32_t site);
std::uint64_t __warpsan_read_special(abi::Thread* thread, Special which);
void __warpsan_sleep_for(abi::Thread* thread, std::uint32_t nanoseconds);

// What CUDA leaves undefined, and what warpsan does not check
[[noreturn]] void __warpsan_met_misaligned(abi::Thread* thread, std::uint64_t address, std::uint32_t size,
                                           std::uint32_t site);
void __warpsan_met_bad_width(abi::Thread* thread, int width, std::uint32_t site);
void __warpsan_note_unchecked(abi::Thread* thread, const char* what);

// Ending a thread
[[noreturn]] void __warpsan_exit_thread(abi::Thread* thread, std::uint32_t site);
[[noreturn]] void __warpsan_trapped(abi::Thread* thread, std::uint32_t site);
[[noreturn]] void __warpsan_reached_unsupported(abi::Thread* thread, const char* what, std::uint32_t site);
[[noreturn]] void __warpsan_assertion_failed(abi::Thread* thread, const char* condition, std::uint32_t site);
[[noreturn]] void __warpsan_stack_overflowed(abi::Thread* thread, std::uint32_t site);
// Ends the thread unless `function` is a device function whose address the program takes, and the kernel's
// traits allow for what it does.
void __warpsan_check_call(abi::Thread* thread, const void* function, std::uint32_t site);

// Dynamic parallelism
int __warpsan_call_runtime(abi::Thread* thread, RuntimeCall which, const std::uint64_t* arguments,
                           void* result, std::uint32_t site);

// The C library
int __warpsan_printf(abi::Thread* thread, const char* format, const std::byte* arguments, std::uint32_t site);
void* __warpsan_malloc(abi::Thread* thread, std::uint64_t size, std::uint32_t site);
void __warpsan_free(abi::Thread* thread, void* pointer, std::uint32_t site);
}
}  // namespace warpsan
