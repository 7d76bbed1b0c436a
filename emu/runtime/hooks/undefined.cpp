// The hooks for what CUDA leaves undefined, and for what warpsan does not check. See abi/hooks.h.
#include <fmt/core.h>

#include <utility>
#include "abi/hooks.h"
#include "runtime/hooks/failure.h"
#include "runtime/session/session.h"

namespace warpsan {

void __warpsan_met_misaligned(abi::Thread* thread, std::uint64_t address, std::uint32_t size,
                              std::uint32_t site) {
  fail(thread, site, Kind::misaligned, Fault::misaligned,
       fmt::format("misaligned {0}-byte atomic access, at {1} bytes past a multiple of {0}", size,
                   address % size),
       "a vector must be aligned to its whole size, although each element is atomic by itself");
}

void __warpsan_met_bad_width(abi::Thread* thread, int width, std::uint32_t site) {
  report_at(thread, site, Kind::warp_mask, fmt::format("a shuffle has the width {}", width),
            "the width must be 1, 2, 4, 8, 16 or 32; with any other the result is undefined");
}

void __warpsan_note_unchecked(abi::Thread* /*thread*/, const char* what) {
  static thread_local const char* last = nullptr;
  if (std::exchange(last, what) != what) note(what);
}

}  // namespace warpsan
