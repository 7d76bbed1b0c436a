// Runs one part of the kernel library, which a macro chooses, at sizes where each block loops.
#include "../../kernels/library/histogram.cuh"
#include "../../kernels/library/pipeline.cuh"
#include "../../kernels/library/radix_sort.cuh"
#include "../../kernels/library/reduce.cuh"
#include "../../kernels/tests/inputs.cuh"

using namespace kernels;

constexpr std::size_t kCount = 20'011;

int main() {
  Context context(nullptr, 3);
#if defined(HISTOGRAM)
  const DeviceArray<unsigned char> bytes(generate<unsigned char>(4 * kCount, random_bits));
  const DeviceArray<Total> totals(kByteValues);
  for (const auto histogram : {histogram_global_atomics, histogram_shared_bins, histogram_private_bins<>, histogram_without_atomics})
    histogram(context, bytes.data(), bytes.size(), totals.data());
#elif defined(COLLECTIVES)
  const DeviceArray<unsigned> data(generate<unsigned>(kCount, random_bits)), sum(1);
  reduce_last_block(context, data.data(), kCount, sum.data());
  reduce_shuffles(context, data.data(), kCount, sum.data());
#elif defined(SCAN)
  const DeviceArray<unsigned> narrow(generate<unsigned>(kCount, random_bits));
  const DeviceArray<Total> wide(generate<Total>(kCount, random_bits));
  inclusive_scan(context, narrow.data(), narrow.data(), kCount);
  inclusive_scan(context, wide.data(), wide.data(), kCount);
#elif defined(RADIX_SORT)
  const DeviceArray<short> keys(generate<short>(kCount, random_bits));
  radix_sort<8>(context, keys.data(), kCount);
  radix_sort<16>(context, keys.data(), 1000);
#elif defined(WORK_QUEUE)
  const DeviceArray<unsigned> solutions(std::vector<unsigned>{0});
  const Board empty{};
  run_work_queue<32>(context, &empty, 1, 1000, PlaceQueens{7, solutions.data()});
#elif defined(PIPELINE)
  const std::vector<int> input = generate<int>(kCount, random_bits);
  std::vector<long long> squares(kCount);
  Pipeline<int, long long> pipeline(2048);
  pipeline.run(input.data(), squares.data(), kCount, SquareChunk{});

  int* pinned = nullptr;
  check(cudaMallocHost(&pinned, kCount * sizeof(int)));
  std::fill_n(pinned, kCount, 1);
  try {
    pipeline.run(pinned, squares.data(), kCount, [](const auto&) { throw std::runtime_error("given up"); });
  } catch (const std::runtime_error&) {
    std::fill_n(pinned, kCount, 2);
  }
#endif
  check(cudaDeviceSynchronize());
}
