// Shuffles, votes, matches and reductions within a warp. Of these only __syncwarp() orders memory.
#pragma once

#include "bits.h"
#include "primitives.h"

namespace warpsan {

template <WarpOp Op>
WARPSAN_DEVICE unsigned warp_operation(unsigned mask, unsigned long long value) {
  return static_cast<unsigned>(__warpsan_warp(mask, value, 0, 0, Op));
}

template <WarpOp Op>
WARPSAN_DEVICE unsigned shuffle_word(unsigned mask, unsigned word, unsigned lane, int width) {
  // PTX's operand c: the lane bits that select a segment, above the lane at which the shuffle stops.
  const unsigned segment = static_cast<unsigned>(32 - width) << 8;
  const unsigned limit = Op == WarpOp::shuffle_up ? 0 : 31;
  return static_cast<unsigned>(__warpsan_warp(mask, word, lane, segment | limit, Op));
}

// Shuffles a scalar of at most eight bytes.
template <WarpOp Op, class Value>
WARPSAN_DEVICE Value shuffle(unsigned mask, Value value, unsigned lane, int width) {
  if (width < 1 || width > 32 || (width & (width - 1)) != 0) __warpsan_bad_width(width);
  const unsigned long long bits = to_bits(value);
  const unsigned long long low = shuffle_word<Op>(mask, static_cast<unsigned>(bits), lane, width);
  const unsigned long long high =
      sizeof(Value) > 4 ? shuffle_word<Op>(mask, static_cast<unsigned>(bits >> 32), lane, width) : 0;
  return from_bits<Value>(high << 32 | low);
}

}  // namespace warpsan

static WARPSAN_DEVICE unsigned __activemask() { return __warpsan_active_mask(); }

static WARPSAN_DEVICE void __syncwarp(unsigned mask = 0xffffffff) {
  warpsan::warp_operation<warpsan::WarpOp::sync>(mask, 0);
}

#define WARPSAN_VOTE(Result, name, op)                                         \
  static WARPSAN_DEVICE Result name(unsigned mask, int predicate) {            \
    return warpsan::warp_operation<warpsan::WarpOp::op>(mask, predicate != 0); \
  }
WARPSAN_VOTE(unsigned, __ballot_sync, ballot)
WARPSAN_VOTE(int, __all_sync, all)
WARPSAN_VOTE(int, __any_sync, any)
WARPSAN_VOTE(int, __uni_sync, uniform)
#undef WARPSAN_VOTE

// The maskless shuffles exist only where warps run in lockstep, as under nvcc.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 700
#define WARPSAN_MASKLESS_SHUFFLE(name, op, Value, Lane)                                        \
  static WARPSAN_DEVICE Value name(Value value, Lane lane, int width = 32) {                   \
    return warpsan::shuffle<warpsan::WarpOp::op>(__warpsan_active_mask(), value, lane, width); \
  }
#else
#define WARPSAN_MASKLESS_SHUFFLE(name, op, Value, Lane)
#define WARPSAN_REMOVED(name)       \
  template <class... Arguments>     \
  __device__ int name(Arguments...) \
      __attribute__((unavailable("from sm_70; call " #name "_sync, or pass -arch=sm_60")));
WARPSAN_REMOVED(__shfl)
WARPSAN_REMOVED(__shfl_up)
WARPSAN_REMOVED(__shfl_down)
WARPSAN_REMOVED(__shfl_xor)
#undef WARPSAN_REMOVED
#endif

#define WARPSAN_SHUFFLE(name, op, Value, Lane)                                                     \
  static WARPSAN_DEVICE Value name##_sync(unsigned mask, Value value, Lane lane, int width = 32) { \
    return warpsan::shuffle<warpsan::WarpOp::op>(mask, value, lane, width);                        \
  }                                                                                                \
  WARPSAN_MASKLESS_SHUFFLE(name, op, Value, Lane)

// Every shuffle of one type. The 16-bit float headers use it too.
#define WARPSAN_SHUFFLES(Value)                               \
  WARPSAN_SHUFFLE(__shfl, shuffle_index, Value, int)          \
  WARPSAN_SHUFFLE(__shfl_up, shuffle_up, Value, unsigned)     \
  WARPSAN_SHUFFLE(__shfl_down, shuffle_down, Value, unsigned) \
  WARPSAN_SHUFFLE(__shfl_xor, shuffle_xor, Value, int)

#define WARPSAN_EXCHANGES(Value)                                                               \
  WARPSAN_SHUFFLES(Value)                                                                      \
  static WARPSAN_DEVICE unsigned __match_any_sync(unsigned mask, Value value) {                \
    return warpsan::warp_operation<warpsan::WarpOp::match_any>(mask, warpsan::to_bits(value)); \
  }                                                                                            \
  static WARPSAN_DEVICE unsigned __match_all_sync(unsigned mask, Value value, int* all_same) { \
    const unsigned lanes =                                                                     \
        warpsan::warp_operation<warpsan::WarpOp::match_all>(mask, warpsan::to_bits(value));    \
    *all_same = lanes != 0;                                                                    \
    return lanes;                                                                              \
  }
WARPSAN_EXCHANGES(int)
WARPSAN_EXCHANGES(unsigned)
WARPSAN_EXCHANGES(long)
WARPSAN_EXCHANGES(unsigned long)
WARPSAN_EXCHANGES(long long)
WARPSAN_EXCHANGES(unsigned long long)
WARPSAN_EXCHANGES(float)
WARPSAN_EXCHANGES(double)
#undef WARPSAN_EXCHANGES

// Programs for older GPUs define these themselves.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
#define WARPSAN_REDUCE(name, op, Value)                                                      \
  static WARPSAN_DEVICE Value name(unsigned mask, Value value) {                             \
    return warpsan::warp_operation<warpsan::WarpOp::op>(mask, static_cast<unsigned>(value)); \
  }
WARPSAN_REDUCE(__reduce_add_sync, reduce_add, int)
WARPSAN_REDUCE(__reduce_add_sync, reduce_add, unsigned)
WARPSAN_REDUCE(__reduce_min_sync, reduce_min_signed, int)
WARPSAN_REDUCE(__reduce_min_sync, reduce_min_unsigned, unsigned)
WARPSAN_REDUCE(__reduce_max_sync, reduce_max_signed, int)
WARPSAN_REDUCE(__reduce_max_sync, reduce_max_unsigned, unsigned)
WARPSAN_REDUCE(__reduce_and_sync, reduce_and, unsigned)
WARPSAN_REDUCE(__reduce_or_sync, reduce_or, unsigned)
WARPSAN_REDUCE(__reduce_xor_sync, reduce_xor, unsigned)
#undef WARPSAN_REDUCE
#endif
