// Four histograms of bytes. Each overwrites `totals[kByteValues]`, in device memory like `bytes`.
#pragma once

#include "collectives.cuh"

namespace kernels {

constexpr int kByteValues = 256;
using Total = unsigned long long;

namespace detail {

constexpr int kHistogramBlock = 256;
constexpr std::size_t kBytesPerThread = 64;  // Fewer are not worth a block's clearing and merging.

static __global__ void count_in_global_bins(const unsigned char* bytes, std::size_t count, Total* totals) {
  for (std::size_t i = grid_thread(); i < count; i += grid_threads()) atomicAdd(&totals[bytes[i]], Total{1});
}

// One byte for each thread, so a block merges as many bins as it counts bytes.
static __global__ void count_in_shared_bins(const unsigned char* bytes, std::size_t count, Total* totals) {
  __shared__ unsigned bins[kByteValues];
  bins[threadIdx.x] = 0;
  __syncthreads();
  if (grid_thread() < count) atomicAdd(&bins[bytes[grid_thread()]], 1U);
  __syncthreads();
  if (bins[threadIdx.x] != 0) atomicAdd(&totals[threadIdx.x], Total{bins[threadIdx.x]});
}

// Warps never meet at a bin, and a block merges only once, however many bytes it counts.
template <int kBlock>
__global__ void __launch_bounds__(kBlock)
    count_in_private_bins(const unsigned char* bytes, std::size_t count, Total* totals) {
  __shared__ unsigned bins[kBlock / kWarp][kByteValues];
  unsigned* own = bins[warp()];
  for (int bin = lane(); bin < kByteValues; bin += kWarp) own[bin] = 0;
  __syncwarp();
  for_each_in_grid(bytes, count, [=](unsigned char byte) { atomicAdd(&own[byte], 1U); });
  __syncthreads();
  for (int bin = threadIdx.x; bin < kByteValues; bin += kBlock) {
    Total sum = 0;
    for (const auto& of_warp : bins) sum += of_warp[bin];
    if (sum != 0) atomicAdd(&totals[bin], sum);
  }
}

// Each thread has bins of its own, of 16 bits, two to a word. They lie in one column, and so in one bank.
constexpr int kOwnBinsBlock = 64;
constexpr std::size_t kMostBytesForOwnBins = 60'000;  // With the ragged ends, still below 2^16.

static __global__ void count_in_own_bins(const unsigned char* bytes, std::size_t count, unsigned* of_blocks) {
  __shared__ unsigned pairs[kByteValues / 2][kOwnBinsBlock];
  for (auto& row : pairs) row[threadIdx.x] = 0;
  for_each_in_grid(bytes, count,
                   [&](unsigned char byte) { pairs[byte / 2][threadIdx.x] += 1U << (byte % 2 * 16); });
  __syncthreads();
  unsigned* of_block = of_blocks + std::size_t{blockIdx.x} * kByteValues;
  for (int row = threadIdx.x; row < kByteValues / 2; row += kOwnBinsBlock) {
    unsigned even = 0, odd = 0;
    for (int i = 0; i < kOwnBinsBlock; ++i) {
      const unsigned pair = pairs[row][(threadIdx.x + i) % kOwnBinsBlock];  // Each lane in another bank.
      even += pair & 0xffff;
      odd += pair >> 16;
    }
    of_block[2 * row] = even;
    of_block[2 * row + 1] = odd;
  }
}

// One warp for each bin.
static __global__ void add_blocks_bins(const unsigned* of_blocks, std::size_t blocks, Total* totals) {
  Total sum = 0;
  for (std::size_t block = lane(); block < blocks; block += kWarp)
    sum += of_blocks[block * kByteValues + blockIdx.x];
  sum = warp_reduce(sum, Plus{});
  if (lane() == 0) totals[blockIdx.x] = sum;
}

inline void clear(Context& context, Total* totals) {
  check(cudaMemsetAsync(totals, 0, kByteValues * sizeof(Total), context.stream()));
}

}  // namespace detail

inline void histogram_global_atomics(Context& context, const unsigned char* bytes, std::size_t count,
                                     Total* totals) {
  using namespace detail;
  clear(context, totals);
  const unsigned grid =
      context.grid_for(count_in_global_bins, kHistogramBlock, divide_up(count, kHistogramBlock));
  count_in_global_bins<<<grid, kHistogramBlock, 0, context.stream()>>>(bytes, count, totals);
  check(cudaGetLastError());
}

inline void histogram_shared_bins(Context& context, const unsigned char* bytes, std::size_t count,
                                  Total* totals) {
  constexpr std::size_t kMostInOneGrid = std::size_t{kByteValues} << 30;
  detail::clear(context, totals);
  for (std::size_t done = 0; done < count; done += kMostInOneGrid) {
    const std::size_t now = std::min(count - done, kMostInOneGrid);
    const auto grid = static_cast<unsigned>(divide_up(now, kByteValues));
    detail::count_in_shared_bins<<<grid, kByteValues, 0, context.stream()>>>(bytes + done, now, totals);
    check(cudaGetLastError());
  }
}

template <int kBlock = 512>
void histogram_private_bins(Context& context, const unsigned char* bytes, std::size_t count, Total* totals) {
  constexpr std::size_t kMostInOneBlock = std::size_t{1} << 31;  // So that no bin wraps.
  detail::clear(context, totals);
  const auto kernel = detail::count_in_private_bins<kBlock>;
  const unsigned grid = std::max<std::size_t>(
      context.grid_for(kernel, kBlock, divide_up(count, kBlock * detail::kBytesPerThread)),
      divide_up(count, kMostInOneBlock));
  kernel<<<grid, kBlock, 0, context.stream()>>>(bytes, count, totals);
  check(cudaGetLastError());
}

inline void histogram_without_atomics(Context& context, const unsigned char* bytes, std::size_t count,
                                      Total* totals) {
  using namespace detail;
  const unsigned grid = std::max<std::size_t>(
      context.grid_for(count_in_own_bins, kOwnBinsBlock, divide_up(count, kOwnBinsBlock * kByteValues)),
      divide_up(count, kOwnBinsBlock * kMostBytesForOwnBins));
  auto* of_blocks = reinterpret_cast<unsigned*>(context.scratch(sizeof(unsigned) * kByteValues * grid));
  count_in_own_bins<<<grid, kOwnBinsBlock, 0, context.stream()>>>(bytes, count, of_blocks);
  add_blocks_bins<<<kByteValues, kWarp, 0, context.stream()>>>(of_blocks, grid, totals);
  check(cudaGetLastError());
}

}  // namespace kernels
