// Stacks for GPU threads, and the switch between them.
//
// Stacks have no guard pages, since a large grid would run out of memory mappings. Compiled code compares its
// frame with abi::Thread::stack_limit instead.
#pragma once

#include <boost/context/detail/fcontext.hpp>
#include <cstddef>
#include <utility>

#include "model/sanitizers.h"

#if WARPSAN_ADDRESS_SANITIZER
#include <sanitizer/common_interface_defs.h>
#endif
#if WARPSAN_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
#endif

namespace warpsan::exec {

struct Stack {
  // Kept free below that limit, for the runtime functions that a kernel calls.
  static constexpr std::size_t reserve = std::size_t{WARPSAN_ADDRESS_SANITIZER ? 192 : 48} << 10;

  std::byte* bottom = nullptr;
  std::byte* top = nullptr;

  // From the calling worker's pool, with at least `usable` bytes above the reserve.
  static Stack take(std::size_t usable);
  void give_back() const;
};

// Code that can be suspended and resumed: a GPU thread, a warp, or the worker itself while it runs those.
class Fiber {
 public:
  using Entry = void (*)(boost::context::detail::transfer_t);

  // `entry` must call `entered` first, and must end with `leave_for`.
  void create(Stack stack, Entry entry);
  static void entered(boost::context::detail::transfer_t from) { finish_switch(from, nullptr); }

  // Makes this stand for the code that is running now.
  void adopt_caller() {
#if WARPSAN_THREAD_SANITIZER
    race_state_ = __tsan_get_current_fiber();
#endif
  }

  [[gnu::always_inline]] void switch_to(Fiber& next) {
    void* fake_stack = nullptr;
    start_switch(next, &fake_stack);
    finish_switch(resume(next), fake_stack);
  }

  // Ends this fiber and frees its stack.
  [[noreturn]] void leave_for(Fiber& next);
  // Frees the stack of a fiber that will not run again.
  void discard();

  [[nodiscard]] const Stack& stack() const { return stack_; }

 private:
  // Coming back through a return instruction keeps the processor's stack of return addresses in step.
  [[gnu::always_inline]] boost::context::detail::transfer_t resume(Fiber& next) {
    using namespace boost::context::detail;
    if (std::exchange(next.is_fresh_, false)) return jump_fcontext(next.context_, this);
    return ontop_fcontext(next.context_, this,
                          [](transfer_t from) __attribute__((no_sanitize("thread"))) { return from; });
  }

  // Inlined, or ThreadSanitizer would see it entered on one fiber and left on another.
  [[gnu::always_inline]] static void start_switch([[maybe_unused]] const Fiber& next,
                                                  [[maybe_unused]] void** fake_stack) {
#if WARPSAN_ADDRESS_SANITIZER
    __sanitizer_start_switch_fiber(fake_stack, next.stack_.bottom, next.stack_.top - next.stack_.bottom);
#endif
#if WARPSAN_THREAD_SANITIZER
    __tsan_switch_to_fiber(next.race_state_, 0);
#endif
  }

  static void finish_switch(boost::context::detail::transfer_t from, [[maybe_unused]] void* fake_stack) {
    auto& previous = *static_cast<Fiber*>(from.data);
    previous.context_ = from.fctx;
#if WARPSAN_ADDRESS_SANITIZER
    const void* bottom = nullptr;
    std::size_t size = 0;
    __sanitizer_finish_switch_fiber(fake_stack, &bottom, &size);
    previous.stack_.bottom = static_cast<std::byte*>(const_cast<void*>(bottom));
    previous.stack_.top = previous.stack_.bottom + size;
#endif
#if WARPSAN_THREAD_SANITIZER
    if (previous.ended_) __tsan_destroy_fiber(previous.race_state_);
#endif
  }

  boost::context::detail::fcontext_t context_ = nullptr;
  Stack stack_;
  bool is_fresh_ = false;
#if WARPSAN_THREAD_SANITIZER
  void* race_state_ = nullptr;
  bool ended_ = false;
#endif
};

}  // namespace warpsan::exec
