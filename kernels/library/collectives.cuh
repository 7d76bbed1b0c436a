// What the threads of a warp, a block or a grid do together. Blocks and grids have one dimension, and every
// thread of the group must make the call.
#pragma once

#include <cstdint>
#include <cstring>
#include <type_traits>

#include "context.cuh"

namespace kernels {

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffffU;

struct Plus {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

struct Min {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return b < a ? b : a;
  }
};

struct Max {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a < b ? b : a;
  }
};

// Keeps a parameter out of deduction, so that 0 can be the identity of a sum of doubles.
template <class T>
using Exactly = typename std::enable_if<true, T>::type;

__device__ inline int lane() { return threadIdx.x % kWarp; }
__device__ inline int warp() { return threadIdx.x / kWarp; }
__device__ inline std::size_t grid_thread() { return std::size_t{blockIdx.x} * blockDim.x + threadIdx.x; }
__device__ inline std::size_t grid_threads() { return std::size_t{gridDim.x} * blockDim.x; }

// Shared memory for a type that may have a constructor.
template <class T, int kCount>
struct Uninitialized {
  __device__ T& operator[](int i) { return reinterpret_cast<T*>(bytes)[i]; }
  alignas(T) unsigned char bytes[kCount * sizeof(T)];
};

// Moves a value of any trivially copyable type with a shuffle of words.
template <class T, class Shuffle>
__device__ T shuffle_words(T value, Shuffle shuffle) {
  static_assert(std::is_trivially_copyable_v<T>);
  using Word = std::conditional_t<sizeof(T) % 8 == 0, unsigned long long, unsigned>;
  Word words[divide_up(sizeof(T), sizeof(Word))] = {};
  memcpy(words, &value, sizeof(T));
#pragma unroll
  for (Word& word : words) word = shuffle(word);
  memcpy(&value, words, sizeof(T));
  return value;
}

template <class T>
__device__ T shuffle(T value, int from) {
  return shuffle_words(value, [=](auto word) { return __shfl_sync(kAllLanes, word, from); });
}

template <class T>
__device__ T shuffle_up(T value, int distance) {
  return shuffle_words(value, [=](auto word) { return __shfl_up_sync(kAllLanes, word, distance); });
}

template <class T>
__device__ T shuffle_down(T value, int distance) {
  return shuffle_words(value, [=](auto word) { return __shfl_down_sync(kAllLanes, word, distance); });
}

// The result for each group of `width` lanes, a power of two, is in its first lane. Operands keep their
// order.
template <class T, class Op>
__device__ T warp_reduce(T value, Op op, int width = kWarp) {
  for (int distance = 1; distance < width; distance *= 2) value = op(value, shuffle_down(value, distance));
  return value;
}

template <class T, class Op>
__device__ T warp_inclusive_scan(T value, Op op) {
#pragma unroll
  for (int distance = 1; distance < kWarp; distance *= 2) {
    const T below = shuffle_up(value, distance);
    if (lane() >= distance) value = op(below, value);
  }
  return value;
}

// The two ways to reduce a block. The result is in thread 0, and a barrier must separate two calls.

// A tree in shared memory, for any size of block.
template <int kBlock>
struct TreeReduction {
  template <class T, class Op>
  __device__ static T reduce(T value, Op op) {
    __shared__ Uninitialized<T, kBlock> values;
    values[threadIdx.x] = value;
    for (int left = kBlock; left > 1; left -= left / 2) {
      __syncthreads();
      if (static_cast<int>(threadIdx.x) < left / 2)
        values[threadIdx.x] = value = op(value, values[threadIdx.x + left - left / 2]);
    }
    return value;
  }
};

// Shuffles within each warp, and one barrier.
template <int kBlock>
struct ShuffleReduction {
  static_assert(kBlock % kWarp == 0, "shuffles need whole warps");

  template <class T, class Op>
  __device__ static T reduce(T value, Op op) {
    __shared__ Uninitialized<T, kBlock / kWarp> of_warps;
    value = warp_reduce(value, op);
    if (lane() == 0) of_warps[warp()] = value;
    __syncthreads();
    if (threadIdx.x == 0)
      for (int i = 1; i < kBlock / kWarp; ++i) value = op(value, of_warps[i]);
    return value;
  }
};

// True in the block that calls it last, which may then read what thread 0 of each block wrote before the
// call. `*arrived` starts as 0, and is 0 again afterwards.
__device__ inline bool is_last_block(unsigned* arrived) {
  __shared__ bool is_last;
  if (threadIdx.x == 0) {
    __threadfence();  // This block's writes, before its arrival.
    is_last = atomicInc(arrived, gridDim.x - 1) == gridDim.x - 1;
    __threadfence();  // The others' arrivals, before this block's reads.
  }
  __syncthreads();
  return is_last;
}

// As many elements as one 16-byte access moves; one, if they do not divide it.
template <class T>
struct alignas(16 % sizeof(T) == 0 ? 16 : alignof(T)) Pack {
  static constexpr int kSize = 16 % sizeof(T) == 0 ? 16 / sizeof(T) : 1;
  T items[kSize];
};

template <class T>
__host__ __device__ bool can_pack(const T* data) {
  return reinterpret_cast<std::uintptr_t>(data) % alignof(Pack<T>) == 0;
}

// Calls `visit` once for each element, in some thread of the grid. `data` needs no special alignment.
template <class T, class Visit>
__device__ void for_each_in_grid(const T* data, std::size_t count, Visit visit) {
  constexpr int kSize = Pack<T>::kSize, kInFlight = 4;
  const std::size_t stride = grid_threads();
  const std::size_t gap = -reinterpret_cast<std::uintptr_t>(data) % alignof(Pack<T>);
  const std::size_t head = gap % sizeof(T) == 0 ? Min{}(count, gap / sizeof(T)) : count;
  const std::size_t packs = (count - head) / kSize;
  const auto* packed = reinterpret_cast<const Pack<T>*>(data + head);
  const auto visit_pack = [&](const Pack<T> pack) {
#pragma unroll
    for (int item = 0; item < kSize; ++item) visit(pack.items[item]);
  };

  std::size_t next = grid_thread();
  for (; next + (kInFlight - 1) * stride < packs; next += kInFlight * stride) {
    Pack<T> loaded[kInFlight];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) loaded[i] = packed[next + i * stride];
#pragma unroll
    for (int i = 0; i < kInFlight; ++i) visit_pack(loaded[i]);
  }
  for (; next < packs; next += stride) visit_pack(packed[next]);
  for (std::size_t i = grid_thread(); i < count - packs * kSize; i += stride)
    visit(data[i < head ? i : i + packs * kSize]);
}

}  // namespace kernels
