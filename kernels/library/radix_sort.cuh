// A stable radix sort, least significant digit first.
//
// The keys are cut into consecutive segments. Each pass counts the digits of each segment, scans the counts
// in the order (digit, segment), and moves each segment's keys from the offsets that it finds there. No slot
// comes from a counter that blocks share, so the order in which they run cannot show in the result.
#pragma once

#include <limits>
#include <utility>

#include "scan.cuh"

namespace kernels {
namespace detail {

using Offset = unsigned long long;
struct NoValue {};

// Maps keys to unsigned integers of the same order.
template <class Key>
struct KeyBits {
  static_assert(std::is_arithmetic_v<Key> && sizeof(Key) <= 8, "keys are integers, floats or doubles");
  using Bits = std::conditional_t<
      sizeof(Key) == 1, std::uint8_t,
      std::conditional_t<sizeof(Key) == 2, std::uint16_t,
                         std::conditional_t<sizeof(Key) == 4, std::uint32_t, std::uint64_t>>>;
  static constexpr int kCount = 8 * sizeof(Key);

  __device__ static Bits ordered(Key key) {
    constexpr Bits kSign = Bits{1} << (kCount - 1);
    Bits bits;
    memcpy(&bits, &key, sizeof key);
    if (std::is_floating_point_v<Key> && (bits & kSign) != 0) return static_cast<Bits>(~bits);
    return std::is_signed_v<Key> ? bits ^ kSign : bits;
  }
};

// What the kernels of one pass share. `offsets[digit * gridDim.x + segment]` is first a count, and after the
// scan the place of the segment's first key with that digit.
template <int kBits, class Key, class Value>
struct Pass {
  static constexpr unsigned kDigits = 1U << kBits;
  static constexpr bool kHasValues = !std::is_same_v<Value, NoValue>;

  __device__ unsigned digit(Key key) const {
    return static_cast<unsigned>(KeyBits<Key>::ordered(key) >> shift) % kDigits;
  }
  __device__ Offset& offset(unsigned digit) const {
    return offsets[std::size_t{digit} * gridDim.x + blockIdx.x];
  }
  __device__ std::size_t begin() const { return blockIdx.x * segment; }
  __device__ std::size_t end() const { return Min{}(begin() + segment, count); }

  Key *keys, *sorted_keys;
  Value *values, *sorted_values;
  std::size_t count, segment;
  Offset* offsets;
  int shift;
};

// The lanes whose digit equals the caller's. A ballot for each bit is faster than __match_any_sync.
template <int kBits>
__device__ unsigned lanes_with(unsigned digit) {
  unsigned lanes = kAllLanes;
#pragma unroll
  for (int bit = 0; bit < kBits; ++bit) {
    const bool is_set = (digit >> bit & 1) != 0;
    const unsigned set = __ballot_sync(kAllLanes, is_set);
    lanes &= is_set ? set : ~set;
  }
  return lanes;
}

// Gives `lanes` consecutive slots from a counter that only their warp uses, in the order of the lanes.
template <class Counter>
__device__ Counter take_slot(Counter* counter, unsigned lanes) {
  const int leader = __ffs(lanes) - 1;
  Counter first = 0;
  if (lanes != 0 && lane() == leader) first = atomicAdd(counter, static_cast<Counter>(__popc(lanes)));
  return __shfl_sync(kAllLanes, first, leader) + __popc(lanes & ((1U << lane()) - 1));
}

// With 8 bits the counters fit in shared memory, and a block sorts a tile there before it writes it out.
template <class Key, class Value>
struct NarrowShape {
  static constexpr int kBlock = 384, kResident = 2;
  static constexpr int kItems = std::min<int>(16, 88 / (sizeof(Key) + sizeof(Value)));  // Fills 48 KiB.
  static constexpr int kTile = kBlock * kItems;
  static constexpr unsigned kWaves = 16;  // Short segments even out the end of a pass.
};

template <class Shape, class Key, class Value>
__global__ void __launch_bounds__(Shape::kBlock) count_narrow_digits(const Pass<8, Key, Value> pass) {
  constexpr int kDigits = 256;
  __shared__ unsigned counts[kDigits];
  if (threadIdx.x < kDigits) counts[threadIdx.x] = 0;
  __syncthreads();
  std::size_t next = pass.begin() + threadIdx.x;
  for (; next + (Shape::kTile - Shape::kBlock) < pass.end(); next += Shape::kTile) {
    Key keys[Shape::kItems];
#pragma unroll
    for (int i = 0; i < Shape::kItems; ++i) keys[i] = pass.keys[next + i * Shape::kBlock];
#pragma unroll
    for (int i = 0; i < Shape::kItems; ++i) atomicAdd(&counts[pass.digit(keys[i])], 1U);
  }
  for (; next < pass.end(); next += Shape::kBlock) atomicAdd(&counts[pass.digit(pass.keys[next])], 1U);
  __syncthreads();
  if (threadIdx.x < kDigits) pass.offset(threadIdx.x) = counts[threadIdx.x];
}

template <class Shape, class Key, class Value>
__global__ void __launch_bounds__(Shape::kBlock, Shape::kResident)
    move_by_narrow_digits(const Pass<8, Key, Value> pass) {
  constexpr int kDigits = 256, kBlock = Shape::kBlock, kItems = Shape::kItems, kWarps = kBlock / kWarp;
  constexpr bool kHasValues = Pass<8, Key, Value>::kHasValues;
  static_assert(kBlock >= kDigits, "each digit needs a thread");
  __shared__ unsigned warp_slots[kWarps][kDigits];  // A count, then the warp's first slot in the tile.
  __shared__ unsigned digit_sums[kDigits / kWarp];
  __shared__ Offset slot_to_place[kDigits];
  __shared__ Key tile_keys[Shape::kTile];
  __shared__ Uninitialized<Value, kHasValues ? Shape::kTile : 1> tile_values;

  const bool owns_digit = threadIdx.x < kDigits;
  Offset next_place = owns_digit ? pass.offset(threadIdx.x) : 0;
  const int first = warp() * kItems * kWarp + lane();  // Item i of this thread is `first + i * kWarp`.

  for (std::size_t tile = pass.begin(); tile < pass.end(); tile += Shape::kTile) {
    const int size = static_cast<int>(Min{}(pass.end() - tile, std::size_t{Shape::kTile}));
    Key keys[kItems];
#pragma unroll
    for (int i = 0; i < kItems; ++i)
      keys[i] = first + i * kWarp < size ? pass.keys[tile + first + i * kWarp] : Key{};

    // Rank each key among those of its warp with the same digit. Items past the end rank last of all.
    for (int digit = lane(); digit < kDigits; digit += kWarp) warp_slots[warp()][digit] = 0;
    __syncwarp();
    unsigned ranks[kItems];
#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      const unsigned digit = first + i * kWarp < size ? pass.digit(keys[i]) : kDigits - 1;
      ranks[i] = take_slot(&warp_slots[warp()][digit], lanes_with<8>(digit));
    }
    __syncthreads();

    // Scan the counts in the order (digit, warp).
    unsigned count = 0, through = 0;
    if (owns_digit) {
      for (const auto& of_warp : warp_slots) count += of_warp[threadIdx.x];
      through = warp_inclusive_scan(count, Plus{});
      if (lane() == kWarp - 1) digit_sums[warp()] = through;
    }
    __syncthreads();
    if (owns_digit) {
      unsigned slot = through - count;
      for (int i = 0; i < warp(); ++i) slot += digit_sums[i];
      slot_to_place[threadIdx.x] = next_place - slot;
      next_place += count;
      for (auto& of_warp : warp_slots) {
        const unsigned in_warp = of_warp[threadIdx.x];
        of_warp[threadIdx.x] = slot;
        slot += in_warp;
      }
    }
    __syncthreads();

#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      if (first + i * kWarp >= size) continue;
      const unsigned slot = warp_slots[warp()][pass.digit(keys[i])] + ranks[i];
      tile_keys[slot] = keys[i];
      if constexpr (kHasValues) tile_values[slot] = pass.values[tile + first + i * kWarp];
    }
    __syncthreads();

    // Neighbours in the tile now mostly have neighbouring places. The next tile's barriers protect what is
    // read here.
#pragma unroll
    for (int i = 0; i < kItems; ++i) {
      const int slot = i * kBlock + threadIdx.x;
      if (slot >= size) continue;
      const Key key = tile_keys[slot];
      const Offset place = slot_to_place[pass.digit(key)] + slot;
      pass.sorted_keys[place] = key;
      if constexpr (kHasValues) pass.sorted_values[place] = tile_values[slot];
    }
  }
}

// With 16 bits the counters stay in global memory, and one warp walks through a segment.
constexpr int kWideCountBlock = 256;

template <class Key, class Value>
__global__ void count_wide_digits(const Pass<16, Key, Value> pass) {
  for (std::size_t i = pass.begin() + threadIdx.x; i < pass.end(); i += blockDim.x)
    atomicAdd(&pass.offset(pass.digit(pass.keys[i])), Offset{1});
}

template <class Key, class Value>
__global__ void move_by_wide_digits(const Pass<16, Key, Value> pass) {
  for (std::size_t row = pass.begin(); row < pass.end(); row += kWarp) {
    const std::size_t i = row + lane();
    const bool has_key = i < pass.end();
    const Key key = has_key ? pass.keys[i] : Key{};
    const unsigned digit = pass.digit(key);
    const unsigned lanes = lanes_with<16>(digit) & __ballot_sync(kAllLanes, has_key);
    const Offset place = take_slot(&pass.offset(digit), lanes);
    if (!has_key) continue;
    pass.sorted_keys[place] = key;
    if constexpr (Pass<16, Key, Value>::kHasValues) pass.sorted_values[place] = pass.values[i];
  }
}

// How many keys each block takes.
template <int kBits, class Shape, class Key, class Value>
std::size_t segment_size(const Context& context, std::size_t count) {
  if constexpr (kBits == 8) {
    constexpr std::size_t kMostTiles = (std::size_t{1} << 31) / Shape::kTile;  // So that no count wraps.
    const std::size_t tiles = divide_up(count, Shape::kTile);
    const unsigned grid =
        context.grid_for(move_by_narrow_digits<Shape, Key, Value>, Shape::kBlock, tiles, Shape::kWaves);
    return std::min(divide_up(tiles, grid), kMostTiles) * Shape::kTile;
  } else {
    // A segment has as many keys as counters, or more.
    return divide_up(count, context.grid_for(move_by_wide_digits<Key, Value>, kWarp, count >> kBits));
  }
}

template <int kBits, class Key, class Value>
void sort(Context& context, Key* keys, Value* values, std::size_t count) {
  static_assert(kBits == 8 || kBits == 16, "a digit has 8 or 16 bits");
  using Shape = NarrowShape<Key, Value>;
  using ThisPass = Pass<kBits, Key, Value>;
  if (count < 2) return;
  const cudaStream_t stream = context.stream();
  const std::size_t segment = segment_size<kBits, Shape, Key, Value>(context, count);
  const auto grid = static_cast<unsigned>(divide_up(count, segment));
  const std::size_t counters = std::size_t{ThisPass::kDigits} * grid;

  const ScanPlan<Offset> scan(counters);
  ScratchLayout layout;
  const auto other_keys = layout.add<Key>(count);
  const auto other_values = layout.add<Value>(ThisPass::kHasValues ? count : 0);
  const auto offsets = layout.add<Offset>(counters);
  const auto scan_scratch = layout.add<std::byte>(scan.scratch_bytes());
  std::byte* scratch = context.scratch(layout.bytes());

  ThisPass pass{keys,    other_keys.in(scratch), values, other_values.in(scratch), count,
                segment, offsets.in(scratch),    0};
  for (; pass.shift < KeyBits<Key>::kCount; pass.shift += kBits) {
    if constexpr (kBits == 8) {
      count_narrow_digits<Shape><<<grid, Shape::kBlock, 0, stream>>>(pass);
    } else {
      check(cudaMemsetAsync(pass.offsets, 0, counters * sizeof(Offset), stream));
      count_wide_digits<<<grid, kWideCountBlock, 0, stream>>>(pass);
    }
    scan.run(stream, scan_scratch.in(scratch), pass.offsets, pass.offsets, false, 0, Plus{});
    if constexpr (kBits == 8) {
      move_by_narrow_digits<Shape><<<grid, Shape::kBlock, 0, stream>>>(pass);
    } else {
      move_by_wide_digits<<<grid, kWarp, 0, stream>>>(pass);
    }
    check(cudaGetLastError());
    std::swap(pass.keys, pass.sorted_keys);
    std::swap(pass.values, pass.sorted_values);
  }

  if (pass.keys == keys) return;
  check(cudaMemcpyAsync(keys, pass.keys, count * sizeof(Key), cudaMemcpyDeviceToDevice, stream));
  if (ThisPass::kHasValues)
    check(cudaMemcpyAsync(values, pass.values, count * sizeof(Value), cudaMemcpyDeviceToDevice, stream));
}

}  // namespace detail

// Sorts in place, in ascending order. Floats are in IEEE 754's total order: -0 before +0, and NaNs at the end
// that their sign points to.
template <int kDigitBits = 8, class Key>
void radix_sort(Context& context, Key* keys, std::size_t count) {
  detail::sort<kDigitBits>(context, keys, static_cast<detail::NoValue*>(nullptr), count);
}

// Each value moves with its key, and equal keys keep their order.
template <int kDigitBits = 8, class Key, class Value>
void radix_sort(Context& context, Key* keys, Value* values, std::size_t count) {
  static_assert(sizeof(Value) <= 64, "sort indices in the place of values this large");
  detail::sort<kDigitBits>(context, keys, values, count);
}

}  // namespace kernels
