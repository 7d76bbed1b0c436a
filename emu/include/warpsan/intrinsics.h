// The device intrinsics that clang's headers leave to the toolkit: memory spaces, cache hints, barriers,
// integers.
#pragma once

#include <stddef.h>

#include "../vector_types.h"
#include "bits.h"
#include "primitives.h"

// Memory spaces. Only shared memory has addresses of its own.

#define WARPSAN_SPACE_TEST(name, space)                          \
  static WARPSAN_DEVICE unsigned name(const void* address) {     \
    return __warpsan_space_of(address) == warpsan::Space::space; \
  }
WARPSAN_SPACE_TEST(__isGlobal, global)
WARPSAN_SPACE_TEST(__isShared, shared)
WARPSAN_SPACE_TEST(__isCtaShared, shared)
WARPSAN_SPACE_TEST(__isConstant, constant)
WARPSAN_SPACE_TEST(__isLocal, local)
#undef WARPSAN_SPACE_TEST

#define WARPSAN_SPACE_CASTS(space, base)                                        \
  static WARPSAN_DEVICE size_t __cvta_generic_to_##space(const void* address) { \
    return reinterpret_cast<size_t>(address) - (base);                          \
  }                                                                             \
  static WARPSAN_DEVICE void* __cvta_##space##_to_generic(size_t address) {     \
    return reinterpret_cast<void*>(address + (base));                           \
  }
WARPSAN_SPACE_CASTS(global, 0)
WARPSAN_SPACE_CASTS(constant, 0)
WARPSAN_SPACE_CASTS(local, 0)
WARPSAN_SPACE_CASTS(grid_constant, 0)
WARPSAN_SPACE_CASTS(shared, __warpsan_special(warpsan::Special::shared_window))
#undef WARPSAN_SPACE_CASTS

// A `__grid_constant__` parameter is each thread's own copy here, like any other.
static WARPSAN_DEVICE unsigned __isGridConstant(const void* address) {
  if (__isLocal(address)) __warpsan_unsupported("__isGridConstant on a parameter or a local variable");
  return 0;
}

// The property only steers the L2 cache.
static WARPSAN_DEVICE void* __nv_associate_access_property(const void* address, unsigned long long) {
  return const_cast<void*>(address);
}

#define WARPSAN_ASYNC_COPY(size)                                                                \
  static WARPSAN_DEVICE void __nv_memcpy_async_shared_global_##size(void* to, const void* from, \
                                                                    unsigned bytes) {           \
    __warpsan_async_copy(to, from, size, bytes);                                                \
  }
WARPSAN_ASYNC_COPY(4)
WARPSAN_ASYNC_COPY(8)
WARPSAN_ASYNC_COPY(16)
#undef WARPSAN_ASYNC_COPY

static WARPSAN_DEVICE void* __nv_aligned_device_malloc(size_t bytes, size_t alignment) {
  void* block = malloc(bytes);
  if (reinterpret_cast<size_t>(block) % alignment != 0)
    __warpsan_unsupported("__nv_aligned_device_malloc with an alignment above 256");
  return block;
}

// The read-only cache does not see what the running launch writes.
template <class Value>
WARPSAN_DEVICE Value __ldg(const Value* address) {
  return *static_cast<const Value*>(__warpsan_non_coherent(address));
}

// Loads and stores with cache hints. To the memory model they are plain accesses.

#define WARPSAN_LOAD(name)                          \
  template <class Value>                            \
  WARPSAN_DEVICE Value name(const Value* address) { \
    return *address;                                \
  }
#define WARPSAN_STORE(name)                                                                 \
  template <class Value>                                                                    \
  WARPSAN_DEVICE void name(Value* address, typename warpsan::Identity<Value>::type value) { \
    *address = value;                                                                       \
  }

WARPSAN_LOAD(__ldca)
WARPSAN_LOAD(__ldcg)
WARPSAN_LOAD(__ldcs)
WARPSAN_LOAD(__ldcv)
WARPSAN_LOAD(__ldlu)
WARPSAN_STORE(__stcg)
WARPSAN_STORE(__stcs)
WARPSAN_STORE(__stwb)
WARPSAN_STORE(__stwt)
#undef WARPSAN_STORE
#undef WARPSAN_LOAD

// Waiting. Unlike __syncthreads(), these barriers pair by number, from any place in the code.

static WARPSAN_DEVICE void __barrier_sync_count(unsigned number, unsigned threads) {
  __warpsan_barrier(number, threads, 0, warpsan::BarrierOp::sync, warpsan::Alignment::unaligned);
}
static WARPSAN_DEVICE void __barrier_sync(unsigned number) { __barrier_sync_count(number, 0); }

static WARPSAN_DEVICE int syncthreads_count(bool predicate) { return __syncthreads_count(predicate); }
static WARPSAN_DEVICE bool syncthreads_and(bool predicate) { return __syncthreads_and(predicate) != 0; }
static WARPSAN_DEVICE bool syncthreads_or(bool predicate) { return __syncthreads_or(predicate) != 0; }

static WARPSAN_DEVICE void __nanosleep(unsigned nanoseconds) { __warpsan_sleep(nanoseconds); }

// Integers.

static WARPSAN_DEVICE unsigned __funnelshift_lc(unsigned low, unsigned high, unsigned shift) {
  const unsigned long long both = static_cast<unsigned long long>(high) << 32 | low;
  return static_cast<unsigned>(both << (shift < 32 ? shift : 32) >> 32);
}
static WARPSAN_DEVICE unsigned __funnelshift_rc(unsigned low, unsigned high, unsigned shift) {
  const unsigned long long both = static_cast<unsigned long long>(high) << 32 | low;
  return static_cast<unsigned>(both >> (shift < 32 ? shift : 32));
}
static WARPSAN_DEVICE unsigned __funnelshift_l(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_lc(low, high, shift % 32);
}
static WARPSAN_DEVICE unsigned __funnelshift_r(unsigned low, unsigned high, unsigned shift) {
  return __funnelshift_rc(low, high, shift % 32);
}

// The position of the `offset`th set bit of `mask`, counting from bit `base`; all ones if there is none.
static WARPSAN_DEVICE unsigned __fns(unsigned mask, unsigned base, int offset) {
  if (offset == 0) return (mask >> base & 1) != 0 ? base : ~0U;
  const int step = offset > 0 ? 1 : -1;
  for (unsigned position = base; position < 32; position += step) {
    if ((mask >> position & 1) != 0) offset -= step;
    if (offset == 0) return position;
  }
  return ~0U;
}

static WARPSAN_HOST_DEVICE unsigned short __nv_bswap16(unsigned short value) {
  return __builtin_bswap16(value);
}
static WARPSAN_HOST_DEVICE unsigned __nv_bswap32(unsigned value) { return __builtin_bswap32(value); }
static WARPSAN_HOST_DEVICE unsigned long long __nv_bswap64(unsigned long long value) {
  return __builtin_bswap64(value);
}

// Programs for older GPUs define these themselves.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 610
#define WARPSAN_DOT_PRODUCTS(Word, Bytes, Shorts)                         \
  static WARPSAN_DEVICE Word __dp4a(Bytes a, Bytes b, Word sum) {         \
    return unsigned(sum) + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w; \
  }                                                                       \
  static WARPSAN_DEVICE Word __dp2a_lo(Shorts a, Bytes b, Word sum) {     \
    return unsigned(sum) + a.x * b.x + a.y * b.y;                         \
  }                                                                       \
  static WARPSAN_DEVICE Word __dp2a_hi(Shorts a, Bytes b, Word sum) {     \
    return unsigned(sum) + a.x * b.z + a.y * b.w;                         \
  }                                                                       \
  WARPSAN_ON_WORDS(__dp4a, Word, Bytes, Bytes)                            \
  WARPSAN_ON_WORDS(__dp2a_lo, Word, Shorts, Bytes)                        \
  WARPSAN_ON_WORDS(__dp2a_hi, Word, Shorts, Bytes)
#define WARPSAN_ON_WORDS(name, Word, Left, Right)                                \
  static WARPSAN_DEVICE Word name(Word a, Word b, Word sum) {                    \
    return name(warpsan::from_bits<Left>(a), warpsan::from_bits<Right>(b), sum); \
  }
WARPSAN_DOT_PRODUCTS(int, char4, short2)
WARPSAN_DOT_PRODUCTS(unsigned, uchar4, ushort2)
#undef WARPSAN_ON_WORDS
#undef WARPSAN_DOT_PRODUCTS
#endif
