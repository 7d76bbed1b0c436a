#include "compiler/library/hooks.h"

#include <cstring>

#include "abi/poison.h"
#include "abi/screening.h"
#include "compiler/library/atomic_arithmetic.h"

namespace warpsan {

using abi::Region;
using abi::Thread;

namespace {

template <class Word>
[[gnu::always_inline]] inline bool word_has_poison(const volatile void* address) {
  using Unaligned [[gnu::aligned(1), gnu::may_alias]] = Word;
  // Volatile, because the bytes may be padding, of which the optimiser would assume what it likes.
  return abi::has_poison<Word>(*static_cast<const volatile Unaligned*>(address));
}

[[gnu::always_inline]] inline bool holds_poison(const void* address, std::uint64_t size) {
  const auto* bytes = static_cast<const std::uint8_t*>(address);
  if (size == 1) return *bytes == abi::poison;
  if (size == 2) return bytes[0] == abi::poison || bytes[1] == abi::poison;
  if (size == 4) return word_has_poison<std::uint32_t>(bytes);
  if (size == 8) return word_has_poison<std::uint64_t>(bytes);
  if (size == 16) return word_has_poison<std::uint64_t>(bytes) || word_has_poison<std::uint64_t>(bytes + 8);
  return std::memchr(address, abi::poison, size) != nullptr;
}

[[gnu::always_inline]] inline bool meets_poison(const void* address, std::uint64_t size, std::uint64_t value,
                                                std::uint32_t flags) {
  if ((flags & abi::access::reads) != 0 && holds_poison(address, size)) return true;
  if ((flags & abi::access::writes) == 0) return false;
  if ((flags & abi::access::copies) != 0) return holds_poison(reinterpret_cast<const void*>(value), size);
  return size <= 4 ? abi::has_poison(static_cast<std::uint32_t>(value)) : abi::has_poison(value);
}

[[gnu::always_inline]] inline bool fits(const void* address, std::uint64_t size, std::uint64_t alignment,
                                        std::uintptr_t begin, std::uint64_t limit) {
  const auto first = reinterpret_cast<std::uintptr_t>(address);
  const bool inside = first - begin < __builtin_elementwise_sub_sat(limit, size - 1);
  return inside && first % alignment == 0;
}

[[gnu::always_inline]] inline bool is_subnormal(std::uint64_t float_bits) {
  return (float_bits & 0x7fffffff) - 1 < 0x007fffff;
}

// In global memory, but not in shared, a GPU's atomic addition takes a subnormal float for a zero of its
// sign.
[[gnu::always_inline]] inline std::uint64_t add_float(Thread* thread, const void* address, std::uint64_t old,
                                                      std::uint64_t operand) {
  const auto add = [](std::uint64_t a, std::uint64_t b) {
    return apply_arithmetic(a, b, AtomicOp::add, AtomicType::f32);
  };
  const std::uint64_t sum = add(old, operand);
  if ((!is_subnormal(old) && !is_subnormal(operand) && !is_subnormal(sum)) ||
      __warpsan_find_space(thread, address) != Space::global) [[likely]]
    return sum;
  const auto flushed = [](std::uint64_t bits) { return is_subnormal(bits) ? bits & 0x80000000 : bits; };
  return flushed(add(flushed(old), flushed(operand)));
}

template <class Word>
[[gnu::always_inline]] inline std::uint64_t update(Thread* thread, void* address, std::uint64_t operand,
                                                   std::uint64_t compare, AtomicOp op, AtomicType type,
                                                   bool may_be_global) {
  auto* word = static_cast<Word*>(address);
  const auto result_from = [&](Word old) __attribute__((always_inline)) {
    return static_cast<Word>(may_be_global && op == AtomicOp::add && type == AtomicType::f32
                                 ? add_float(thread, address, old, operand)
                                 : apply_atomic(old, operand, compare, op, type));
  };
  if (!may_be_global || !thread->block->shares_memory) {
    const Word old = *word;
    if (op != AtomicOp::load) *word = result_from(old);
    return old;
  }
  if (op == AtomicOp::add && type <= AtomicType::s64)
    return __atomic_fetch_add(word, static_cast<Word>(operand), __ATOMIC_ACQ_REL);
  Word old = __atomic_load_n(word, __ATOMIC_ACQUIRE);
  for (;;) {
    const Word next = result_from(old);
    if (next == old ||
        __atomic_compare_exchange_n(word, &old, next, true, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
      return old;
  }
}

}  // namespace

extern "C" {

void __warpsan_inline_bounds(Thread* thread, void* address, std::uint64_t size, std::uint64_t alignment,
                             const void* begin, std::uint64_t limit, std::uint32_t site) {
  if (size != 0 && (size > limit || !fits(address, size, alignment, reinterpret_cast<std::uintptr_t>(begin),
                                          limit))) [[unlikely]]
    __warpsan_bad_access(thread, address, size, alignment, begin, limit, site);
}

void __warpsan_inline_shared(Thread* thread, void* address, std::uint64_t size, std::uint64_t alignment,
                             std::uint64_t value, std::uint32_t flags, std::uint32_t site) {
  if (alignment >= 4) __builtin_assume((static_cast<std::byte*>(address) - thread->block->shared) % 4 == 0);
  if (meets_poison(address, size, value, flags) || thread->block->shared_holds_undefined) [[unlikely]]
    __warpsan_met_poison(thread, address, size, site);
  const bool screens =
      (flags & (abi::access::is_atomic | abi::access::cannot_race)) == abi::access::is_atomic &&
      thread->block->screens;
  if (screens ? !abi::screen_shared(*thread, static_cast<std::byte*>(address) - thread->block->shared, size,
                                    flags, site)
              : !abi::check_shared(*thread, address, size, flags, site)) [[unlikely]]
    __warpsan_check_shared_races(thread, address, size, value, site);
}

void __warpsan_inline_region(Thread* thread, const Region* region, void* address, std::uint64_t size,
                             std::uint64_t alignment, std::uint64_t value, std::uint32_t flags,
                             std::uint32_t site) {
  if ((flags & abi::access::writes) == 0 &&
      fits(address, size, alignment, region->begin, region->plain_bytes))
    return;
  if (!fits(address, size, alignment, region->begin, region->size) ||
      ((flags & abi::access::writes) != 0 &&
       (region->read_only || region->needs_saving(reinterpret_cast<std::uintptr_t>(address), size))))
      [[unlikely]]
    return __warpsan_check_access(thread, region, address, size, alignment, value, site);
  if (region->may_be_uninitialized && (meets_poison(address, size, value, flags) || region->holds_undefined))
      [[unlikely]]
    __warpsan_met_poison(thread, address, size, site);
  if (region->cells == nullptr) return;
  if (alignment >= 4) __builtin_assume(reinterpret_cast<std::uintptr_t>(address) % 4 == 0);
  const bool screens = (flags & abi::access::is_atomic) != 0 && thread->block->screens;
  if (!region->has_quick_checks ||
      !(screens ? abi::screen_global_atomic(*thread, *region, reinterpret_cast<std::uintptr_t>(address), size,
                                            flags, site)
                : abi::check_global(*thread, *region, address, size, flags, site))) [[unlikely]]
    __warpsan_check_races(thread, region, address, size, value, site);
}

std::uint64_t __warpsan_inline_atomic(Thread* thread, void* address, std::uint64_t operand,
                                      std::uint64_t compare, AtomicOp op, AtomicType type,
                                      std::uint32_t may_be_global) {
  switch (size_of(type)) {
    case 1:
      return update<std::uint8_t>(thread, address, operand, compare, op, type, may_be_global != 0);
    case 2:
      return update<std::uint16_t>(thread, address, operand, compare, op, type, may_be_global != 0);
    case 4:
      return update<std::uint32_t>(thread, address, operand, compare, op, type, may_be_global != 0);
    default:
      return update<std::uint64_t>(thread, address, operand, compare, op, type, may_be_global != 0);
  }
}

std::uint64_t __warpsan_inline_apply(std::uint64_t old, std::uint64_t operand, std::uint64_t compare,
                                     AtomicOp op, AtomicType type) {
  return apply_atomic(old, operand, compare, op, type) & ~std::uint64_t{0} >> (64 - 8 * size_of(type));
}

void __warpsan_inline_take_turn(Thread* thread, const void* address, std::uint32_t site) {
  if (thread->block->turns_to_skip == 0) return __warpsan_take_turn(thread, address, site);
  --thread->block->turns_to_skip;
}

void __warpsan_inline_note_write(Thread* thread, std::uint64_t old, std::uint64_t value) {
  if (old != value) __warpsan_changed_memory(thread);
}

void __warpsan_inline_stack(Thread* thread, const void* frame, std::uint64_t more, std::uint32_t site) {
  const auto here = reinterpret_cast<std::uintptr_t>(frame);
  if (here < thread->stack_limit || here - thread->stack_limit < more) [[unlikely]]
    __warpsan_stack_overflowed(thread, site);
}

std::uint64_t __warpsan_inline_enter_call(Thread* thread, std::uint32_t site) {
  const std::uint64_t path = thread->call_path;
  thread->call_path = (path + site) * 0x9e3779b97f4a7c15;
  return path;
}

// Volatile, to keep recursion from becoming a loop, which would hide that it has no end.
void __warpsan_inline_leave_call(Thread* thread, std::uint64_t path) {
  static_cast<volatile std::uint64_t&>(thread->call_path) = path;
}

void __warpsan_inline_use(Thread* thread, std::uint32_t taint, std::uint32_t site) {
  if (taint != 0) [[unlikely]]
    __warpsan_used_absent_value(thread, taint, site);
}

void __warpsan_inline_leave_loop(Thread* thread, const abi::LoopWatch* watch) {
  if (thread->stuck_in == watch) thread->stuck_in = nullptr;
}
}

}  // namespace warpsan
