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
  std::uint32_t taint;
};

}  // namespace warpsan::abi

extern "C" {

warpsan::abi::Thread* __warpsan_current_thread();

// Memory
const warpsan::abi::Region* __warpsan_find_region(warpsan::abi::Thread* thread, const void* pointer);
// Every check, for an access that the inline ones could not place.
void __warpsan_check_access(warpsan::abi::Thread* thread, const warpsan::abi::Region* region, void* address,
                            std::uint64_t size, std::uint64_t alignment, std::uint64_t value,
                            std::uint32_t site);
// The access is misaligned, or outside the object of `limit` bytes at `begin`.
[[noreturn]] void __warpsan_bad_access(warpsan::abi::Thread* thread, const void* address, std::uint64_t size,
                                       std::uint64_t alignment, const void* begin, std::uint64_t limit,
                                       std::uint32_t site);
void __warpsan_check_shared_races(warpsan::abi::Thread* thread, void* address, std::uint64_t size,
                                  std::uint64_t value, std::uint32_t site);
void __warpsan_check_global_races(warpsan::abi::Thread* thread, const warpsan::abi::Region* region,
                                  void* address, std::uint64_t size, std::uint64_t value, std::uint32_t site);
// The access reads or writes the poison value. `region` is null for shared memory.
void __warpsan_met_poison(warpsan::abi::Thread* thread, const warpsan::abi::Region* region, void* address,
                          std::uint64_t size, std::uint32_t site);
void __warpsan_start_copy(warpsan::abi::Thread* thread, void* shared, const void* global, std::uint32_t size,
                          std::uint32_t source_size, std::uint32_t site);
void __warpsan_commit_copies(warpsan::abi::Thread* thread);
void __warpsan_await_copies(warpsan::abi::Thread* thread, std::uint32_t keep, std::uint32_t site);
warpsan::Space __warpsan_find_space(warpsan::abi::Thread* thread, const void* address);

// Synchronisation
std::uint32_t __warpsan_wait_at_barrier(warpsan::abi::Thread* thread, std::uint32_t number,
                                        std::uint32_t threads, std::uint32_t predicate, warpsan::BarrierOp op,
                                        warpsan::Alignment alignment);
warpsan::abi::WarpResult __warpsan_meet_warp(warpsan::abi::Thread* thread, std::uint32_t mask,
                                             std::uint64_t value, std::uint32_t b, std::uint32_t c,
                                             warpsan::WarpOp op, std::uint32_t taint);
void __warpsan_used_absent_value(warpsan::abi::Thread* thread, std::uint32_t taint, std::uint32_t site);
// Waits for the lanes that a GPU would keep together; those at the lowest `position` go first.
std::uint32_t __warpsan_converge(warpsan::abi::Thread* thread, std::uint32_t position);
void __warpsan_pass_fence(warpsan::abi::Thread* thread, warpsan::Order order, warpsan::Scope scope,
                          std::uint32_t site);

// Scheduling
// Precedes a strong access whose place in the schedule matters.
void __warpsan_take_turn(warpsan::abi::Thread* thread, const void* address, std::uint32_t site);
void __warpsan_changed_memory(warpsan::abi::Thread* thread);
void __warpsan_pass_loop(warpsan::abi::Thread* thread, warpsan::abi::LoopWatch* watch, std::uint64_t state,
                         std::uint32_t site);
std::uint64_t __warpsan_read_special(warpsan::abi::Thread* thread, warpsan::Special which);
void __warpsan_sleep_for(warpsan::abi::Thread* thread, std::uint32_t nanoseconds);

// Ending a thread
[[noreturn]] void __warpsan_exit_thread(warpsan::abi::Thread* thread, std::uint32_t site);
[[noreturn]] void __warpsan_trapped(warpsan::abi::Thread* thread, std::uint32_t site);
[[noreturn]] void __warpsan_reached_unsupported(warpsan::abi::Thread* thread, const char* what,
                                                std::uint32_t site);
[[noreturn]] void __warpsan_assertion_failed(warpsan::abi::Thread* thread, const char* condition,
                                             std::uint32_t site);
[[noreturn]] void __warpsan_stack_overflowed(warpsan::abi::Thread* thread, std::uint32_t site);
// Ends the thread unless `function` is a device function whose address the program takes.
void __warpsan_check_call(warpsan::abi::Thread* thread, const void* function, std::uint32_t site);

// The C library
int __warpsan_printf(warpsan::abi::Thread* thread, const char* format, const std::byte* arguments,
                     std::uint32_t site);
void* __warpsan_malloc(warpsan::abi::Thread* thread, std::uint64_t size, std::uint32_t site);
void __warpsan_free(warpsan::abi::Thread* thread, void* pointer, std::uint32_t site);
}
