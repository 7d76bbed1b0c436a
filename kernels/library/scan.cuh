// A prefix scan in one pass over the data, after Merrill and Garland's decoupled look-back.
//
// Each block scans one tile and posts its total. It then adds up the posts of earlier tiles, back to one that
// has posted its whole prefix. A block takes its tile from a ticket counter, not from blockIdx, so every tile
// that it waits for belongs to a block that is already running.
//
// `op` must be associative; it need not commute. How far a block looks back depends on timing, so sums of
// floats can differ in their last bits from run to run.
#pragma once

#include "collectives.cuh"

namespace kernels {
namespace detail {

enum class Posted : unsigned { nothing, total, prefix };

// Where a tile tells later ones its sums. It starts as zeros.
template <class T, bool kFitsWord = sizeof(T) <= sizeof(unsigned)>
struct Post {
  __device__ void write(Posted what, T value) {
    (what == Posted::total ? total : prefix) = value;
    __threadfence();
    *static_cast<volatile unsigned*>(&posted) = static_cast<unsigned>(what);
  }

  __device__ Posted wait(T& value) const {
    Posted what;
    do {
      what = static_cast<Posted>(*static_cast<const volatile unsigned*>(&posted));
    } while (what == Posted::nothing);
    __threadfence();
    value = what == Posted::total ? total : prefix;
    return what;
  }

  T total, prefix;
  unsigned posted;
};

// A small value travels in one word with its flag, and needs no fence.
template <class T>
struct Post<T, true> {
  __device__ void write(Posted what, T value) {
    unsigned bits = 0;
    memcpy(&bits, &value, sizeof(T));
    *static_cast<volatile unsigned long long*>(&word) = static_cast<unsigned long long>(what) << 32 | bits;
  }

  __device__ Posted wait(T& value) const {
    unsigned long long seen;
    do {
      seen = *static_cast<const volatile unsigned long long*>(&word);
    } while (seen == 0);
    const auto bits = static_cast<unsigned>(seen);
    memcpy(&value, &bits, sizeof(T));
    return static_cast<Posted>(seen >> 32);
  }

  unsigned long long word;
};

// For one warp, whose lanes read the posts of 32 tiles at a time. Returns, in lane 0, the scan of all tiles
// before `tile`.
template <class T, class Op>
__device__ T look_back(const Post<T>* posts, unsigned tile, T identity, Op op) {
  T before = identity;
  for (long long first = static_cast<long long>(tile) - kWarp;; first -= kWarp) {
    T value = identity;
    const Posted what = first + lane() >= 0 ? posts[first + lane()].wait(value) : Posted::prefix;
    const unsigned prefixes = __ballot_sync(kAllLanes, what == Posted::prefix);
    if (prefixes >> lane() > 1) value = identity;  // A later lane's prefix includes it.
    before = op(warp_reduce(value, op), before);
    if (prefixes != 0) return before;
  }
}

// A warp takes `kRows` consecutive rows of its block's tile, and a lane one pack of each row.
template <class T, int kBlockSize = 256, int kRowCount = (sizeof(T) <= 2 || sizeof(T) > 16 ? 2 : 8)>
struct ScanShape {
  static constexpr int kBlock = kBlockSize, kRows = kRowCount;
  static constexpr int kRow = kWarp * Pack<T>::kSize, kTile = kBlock / kWarp * kRows * kRow;
};

template <class Shape, class T, class Op>
__global__ void __launch_bounds__(Shape::kBlock)
    scan_tiles(const T* in, T* out, std::size_t count, bool inclusive, T identity, Op op, unsigned* tickets,
               Post<T>* posts) {
  constexpr int kSize = Pack<T>::kSize, kRows = Shape::kRows, kWarps = Shape::kBlock / kWarp;
  __shared__ unsigned ticket;
  __shared__ Uninitialized<T, kWarps> warp_totals;
  __shared__ Uninitialized<T, 1> before_tile;

  if (threadIdx.x == 0) ticket = atomicAdd(tickets, 1U);
  __syncthreads();
  const unsigned tile = ticket;
  const std::size_t first = std::size_t{tile} * Shape::kTile + warp() * kRows * Shape::kRow + lane() * kSize;
  const bool in_packs = (std::size_t{tile} + 1) * Shape::kTile <= count && can_pack(in) && can_pack(out);

  Pack<T> rows[kRows];
  if (in_packs) {
#pragma unroll
    for (int row = 0; row < kRows; ++row)
      rows[row] = *reinterpret_cast<const Pack<T>*>(in + first + row * Shape::kRow);
  } else {
#pragma unroll
    for (int i = 0; i < kRows * kSize; ++i) {
      const std::size_t at = first + i / kSize * Shape::kRow + i % kSize;
      rows[i / kSize].items[i % kSize] = at < count ? in[at] : identity;
    }
  }

  // Each element becomes its scan within the warp's rows.
  T warp_total = identity;
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    T(&items)[kSize] = rows[row].items;
    T sum = items[0];
#pragma unroll
    for (int i = 1; i < kSize; ++i) sum = op(sum, items[i]);
    const T through_lane = warp_inclusive_scan(sum, op);
    const T before_lane = shuffle_up(through_lane, 1);
    T before = lane() == 0 ? warp_total : op(warp_total, before_lane);
#pragma unroll
    for (int i = 0; i < kSize; ++i) {
      const T through = op(before, items[i]);
      items[i] = inclusive ? through : before;
      before = through;
    }
    warp_total = op(warp_total, shuffle(through_lane, kWarp - 1));
  }
  if (lane() == 0) warp_totals[warp()] = warp_total;
  __syncthreads();

  if (warp() == 0) {
    T total = identity;
    for (int i = 0; i < kWarps; ++i) total = op(total, warp_totals[i]);
    if (lane() == 0) posts[tile].write(Posted::total, total);
    const T before = look_back(posts, tile, identity, op);
    if (lane() == 0) {
      posts[tile].write(Posted::prefix, op(before, total));
      before_tile[0] = before;
    }
  }
  __syncthreads();

  T before_warp = before_tile[0];
  for (int i = 0; i < warp(); ++i) before_warp = op(before_warp, warp_totals[i]);
#pragma unroll
  for (int row = 0; row < kRows; ++row) {
    const std::size_t at = first + row * Shape::kRow;
#pragma unroll
    for (int i = 0; i < kSize; ++i) {
      rows[row].items[i] = op(before_warp, rows[row].items[i]);
      if (!in_packs && at + i < count) out[at + i] = rows[row].items[i];
    }
    if (in_packs) *reinterpret_cast<Pack<T>*>(out + at) = rows[row];
  }
}

// A scan whose scratch memory is the caller's, so that it can be a step of another algorithm.
template <class T, class Shape = ScanShape<T>>
class ScanPlan {
 public:
  explicit ScanPlan(std::size_t count)
      : count_(count),
        tiles_(divide_up(count, Shape::kTile)),
        tickets_(layout_.add<unsigned>(1)),
        posts_(layout_.add<Post<T>>(tiles_)) {}

  std::size_t scratch_bytes() const { return layout_.bytes(); }

  template <class Op>
  void run(cudaStream_t stream, std::byte* scratch, const T* in, T* out, bool inclusive, T identity,
           Op op) const {
    if (count_ == 0) return;
    check(cudaMemsetAsync(scratch, 0, scratch_bytes(), stream));
    scan_tiles<Shape><<<tiles_, Shape::kBlock, 0, stream>>>(in, out, count_, inclusive, identity, op,
                                                            tickets_.in(scratch), posts_.in(scratch));
    check(cudaGetLastError());
  }

 private:
  std::size_t count_;
  unsigned tiles_;
  ScratchLayout layout_;
  ScratchLayout::Part<unsigned> tickets_;
  ScratchLayout::Part<Post<T>> posts_;
};

}  // namespace detail

// out[i] = in[0] op ... op in[i]. `out` may be `in`.
template <class T, class Op = Plus>
void inclusive_scan(Context& context, const T* in, T* out, std::size_t count, Exactly<T> identity = {},
                    Op op = {}) {
  const detail::ScanPlan<T> plan(count);
  plan.run(context.stream(), context.scratch(plan.scratch_bytes()), in, out, true, identity, op);
}

// out[i] = identity op in[0] op ... op in[i - 1]. `out` may be `in`.
template <class T, class Op = Plus>
void exclusive_scan(Context& context, const T* in, T* out, std::size_t count, Exactly<T> identity = {},
                    Op op = {}) {
  const detail::ScanPlan<T> plan(count);
  plan.run(context.stream(), context.scratch(plan.scratch_bytes()), in, out, false, identity, op);
}

}  // namespace kernels
