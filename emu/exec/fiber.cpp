#include "exec/fiber.h"

#include <array>
#include <bit>
#include <cstdlib>
#include <mutex>
#include <utility>
#include <vector>

#include "memory/pages.h"

#if WARPSAN_ADDRESS_SANITIZER
#include <sanitizer/asan_interface.h>
#endif

namespace warpsan::exec {
namespace {

constexpr std::size_t stacks_per_slab = 64;
// Stacks at equal offsets in their pages would fight over cache sets, and pages 2^n apart over TLB sets.
constexpr std::size_t stagger = 4096 + 5 * 64;

// Free stacks by the logarithm of their size.
using Pool = std::array<std::vector<Stack>, 32>;

// A pool outlives its thread, because kernels still run while the process exits. The next thread inherits it.
class Pools {
 public:
  static Pool& mine() {
    if (pool == nullptr) borrow();
    return *pool;
  }

  static std::byte* add_slab(std::size_t bytes) {
    const std::scoped_lock lock(shared().mutex_);
    return shared().slabs_.emplace_back(bytes).data();
  }

 private:
  // Makes the pool idle when its thread ends.
  struct PoolReturner {
    ~PoolReturner() {
      const std::scoped_lock lock(shared().mutex_);
      shared().idle_.push_back(std::exchange(pool, nullptr));
    }
  };

  static Pools& shared() {
    static auto* const pools = new Pools;
    return *pools;
  }

  static void borrow() {
    static thread_local const PoolReturner returner;
    const std::scoped_lock lock(shared().mutex_);
    std::vector<Pool*>& idle = shared().idle_;
    if (idle.empty()) idle.push_back(new Pool);
    pool = idle.back();
    idle.pop_back();
  }

  [[gnu::tls_model("initial-exec")]] static inline thread_local Pool* pool = nullptr;
  std::mutex mutex_;
  std::vector<Pool*> idle_;
  std::vector<Pages> slabs_;
};

}  // namespace

Stack Stack::take(std::size_t usable) {
  const std::size_t size = std::bit_ceil(usable + reserve);
  std::vector<Stack>& free = Pools::mine()[std::countr_zero(size)];
  if (free.empty()) {
    std::byte* slab = Pools::add_slab(stacks_per_slab * (size + stagger));
    for (std::size_t n = 0; n < stacks_per_slab; ++n, slab += size + stagger)
      free.push_back({slab, slab + size});
  }
  const Stack stack = free.back();
  free.pop_back();
  return stack;
}

void Stack::give_back() const {
  Pools::mine()[std::countr_zero(static_cast<std::size_t>(top - bottom))].push_back(*this);
}

void Fiber::create(Stack stack, Entry entry) {
  stack_ = stack;
  is_fresh_ = true;
#if WARPSAN_ADDRESS_SANITIZER
  // The frames of its last fiber never returned.
  __asan_unpoison_memory_region(stack.bottom, stack.top - stack.bottom);
#endif
#if WARPSAN_THREAD_SANITIZER
  race_state_ = __tsan_create_fiber(0);
  ended_ = false;
#endif
  context_ = boost::context::detail::make_fcontext(stack.top, stack.top - stack.bottom, entry);
}

// AddressSanitizer would keep its locals on the fake stack, which is freed before the switch.
[[gnu::no_sanitize_address]] void Fiber::leave_for(Fiber& next) {
  // Only this worker takes from its pool, so the stack stays intact until the switch.
  stack_.give_back();
#if WARPSAN_THREAD_SANITIZER
  ended_ = true;
#endif
  start_switch(next, nullptr);
  resume(next);
  std::abort();
}

void Fiber::discard() {
  stack_.give_back();
#if WARPSAN_THREAD_SANITIZER
  __tsan_destroy_fiber(race_state_);
#endif
}

}  // namespace warpsan::exec
