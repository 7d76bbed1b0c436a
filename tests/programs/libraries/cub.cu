// CUB's block-wide and device-wide scan, reduction and radix sort are right and get no finding.
// expect: clean
#include <algorithm>
#include <cub/block/block_radix_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <numeric>
#include <vector>

#include "../expect.h"

constexpr int threads = 96;

__global__ void block_algorithms() {
  using Reduce = cub::BlockReduce<int, threads>;
  using Scan = cub::BlockScan<int, threads>;
  using Sort = cub::BlockRadixSort<int, threads, 2>;
  __shared__ union {
    Reduce::TempStorage reduce;
    Scan::TempStorage scan;
    Sort::TempStorage sort;
  } storage;
  const int rank = threadIdx.x;

  const int total = Reduce(storage.reduce).Sum(rank);
  if (rank == 0) EXPECT(total == threads * (threads - 1) / 2);
  __syncthreads();

  int prefix;
  Scan(storage.scan).ExclusiveSum(rank, prefix);
  EXPECT(prefix == rank * (rank - 1) / 2);
  __syncthreads();

  int keys[2] = {rank * 7 % threads, -1 - rank};
  Sort(storage.sort).Sort(keys);
  EXPECT(keys[0] == 2 * rank - threads && keys[1] == keys[0] + 1);
}

// Calls a device-wide algorithm twice, as CUB wants, and returns the first `count` results.
template <class Algorithm>
static std::vector<int> results(int count, Algorithm algorithm) {
  int* output;
  void* scratch = nullptr;
  size_t bytes = 0;
  EXPECT(cudaMalloc(&output, count * sizeof(int)) == cudaSuccess);
  EXPECT(algorithm(scratch, bytes, output) == cudaSuccess);
  EXPECT(cudaMalloc(&scratch, bytes) == cudaSuccess);
  EXPECT(algorithm(scratch, bytes, output) == cudaSuccess);
  std::vector<int> copy(count);
  EXPECT(cudaMemcpy(copy.data(), output, count * sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
  cudaFree(scratch);
  cudaFree(output);
  return copy;
}

int main(int argc, char** argv) {
  block_algorithms<<<2, threads>>>();

  const int count = argc > 1 ? atoi(argv[1]) : 30011;
  std::vector<int> values(count), sums(count);
  for (int i = 0; i < count; ++i) values[i] = static_cast<int>(i * 2654435761U % 2001) - 1000;
  std::partial_sum(values.begin(), values.end(), sums.begin());
  int* input;
  cudaMalloc(&input, count * sizeof(int));
  cudaMemcpy(input, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
  std::sort(values.begin(), values.end());

  EXPECT(results(1, [&](void* scratch, size_t& bytes, int* output) {
           return cub::DeviceReduce::Sum(scratch, bytes, input, output, count);
         })[0] == sums.back());
  EXPECT(results(count, [&](void* scratch, size_t& bytes, int* output) {
           return cub::DeviceScan::InclusiveSum(scratch, bytes, input, output, count);
         }) == sums);
  EXPECT(results(count, [&](void* scratch, size_t& bytes, int* output) {
           return cub::DeviceRadixSort::SortKeys(scratch, bytes, input, output, count);
         }) == values);
  cudaFree(input);
  return finish();
}
