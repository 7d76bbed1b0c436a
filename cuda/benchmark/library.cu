// Times the library beside CUB on 64M random elements, and requires the same results. Prints Markdown.
#include <cstdio>
#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

#include "../../kernels/library/histogram.cuh"
#include "../../kernels/library/pipeline.cuh"
#include "../../kernels/library/radix_sort.cuh"
#include "../../kernels/library/reduce.cuh"
#include "../../kernels/tests/inputs.cuh"
#include "device_time.cuh"

namespace {

using namespace kernels;

constexpr int kCount = 64 << 20;

// The rows of one problem. CUB comes first, and sets the time and the result that the others are held to.
template <class T>
class Contest {
 public:
  // Before each run `output` is overwritten with `start`, or with rubbish.
  Contest(const char* problem, const DeviceArray<T>& output, const T* start = nullptr)
      : problem_(problem), output_(output), start_(start) {}

  // `call(scratch, bytes)` is in CUB's manner. It leaves its result in `result`.
  template <class Call, class Result>
  void set_by_cub(const DeviceArray<Result>& result, Call call) {
    std::size_t bytes = 0;
    check(call(nullptr, bytes));
    const DeviceArray<char> scratch(bytes);
    cub_time_ = time("CUB", [&] { check(call(scratch.data(), bytes)); });
    const std::vector<Result> want = result.to_host();
    want_.assign(want.begin(), want.end());
  }

  template <class Work>
  void enter(const char* name, Work work) const {
    time(name, work);
    if (output_.to_host() != want_) throw std::runtime_error(std::string(name) + " disagrees with CUB");
  }

 private:
  template <class Work>
  double time(const char* name, Work work) const {
    const std::size_t bytes = output_.size() * sizeof(T);
    const double time = device_microseconds(work, [&] {
      check(start_ != nullptr ? cudaMemcpyAsync(output_.data(), start_, bytes, cudaMemcpyDeviceToDevice)
                              : cudaMemsetAsync(output_.data(), 0x5a, bytes));
    });
    std::printf("| %s | %s | %.1f | %.1f | %.0f%% |\n", problem_, name, time, kCount / time / 1000,
                cub_time_ == 0 ? 100 : 100 * cub_time_ / time);
    return time;
  }

  const char* problem_;
  const DeviceArray<T>& output_;
  const T* start_;
  double cub_time_ = 0;
  std::vector<T> want_;
};

void histograms(Context& context, const unsigned char* bytes) {
  const DeviceArray<unsigned> cub_totals(kByteValues);
  const DeviceArray<Total> totals(kByteValues);
  Contest<Total> contest("Histogram of bytes", totals);
  contest.set_by_cub(cub_totals, [&](void* scratch, std::size_t& size) {
    return cub::DeviceHistogram::HistogramEven(scratch, size, bytes, cub_totals.data(), kByteValues + 1, 0,
                                               kByteValues, kCount);
  });
  contest.enter("global atomics", [&] { histogram_global_atomics(context, bytes, kCount, totals.data()); });
  contest.enter("shared bins", [&] { histogram_shared_bins(context, bytes, kCount, totals.data()); });
  contest.enter("private bins", [&] { histogram_private_bins(context, bytes, kCount, totals.data()); });
  contest.enter("no atomics", [&] { histogram_without_atomics(context, bytes, kCount, totals.data()); });
}

void reductions(Context& context, const unsigned* values) {
  const DeviceArray<unsigned> sum(1);
  Contest<unsigned> contest("Sum of 32-bit integers", sum);
  contest.set_by_cub(sum, [&](void* scratch, std::size_t& size) {
    return cub::DeviceReduce::Sum(scratch, size, values, sum.data(), kCount);
  });
  contest.enter("two kernels", [&] { reduce_two_kernels(context, values, kCount, sum.data()); });
  contest.enter("last block", [&] { reduce_last_block(context, values, kCount, sum.data()); });
  contest.enter("shuffles", [&] { reduce_shuffles(context, values, kCount, sum.data()); });
}

void scans(Context& context, const unsigned* values) {
  const DeviceArray<unsigned> sums(kCount);
  Contest<unsigned> contest("Scan of 32-bit integers", sums);
  contest.set_by_cub(sums, [&](void* scratch, std::size_t& size) {
    return cub::DeviceScan::ExclusiveSum(scratch, size, values, sums.data(), kCount);
  });
  contest.enter("single pass", [&] { exclusive_scan(context, values, sums.data(), kCount); });
}

void sorts(Context& context, const unsigned* values) {
  const DeviceArray<unsigned> keys(kCount);
  Contest<unsigned> contest("Sort of 32-bit keys", keys, values);
  contest.set_by_cub(keys, [&](void* scratch, std::size_t& size) {
    return cub::DeviceRadixSort::SortKeys(scratch, size, values, keys.data(), kCount);
  });
  contest.enter("8-bit digits", [&] { radix_sort<8>(context, keys.data(), kCount); });
  contest.enter("16-bit digits", [&] { radix_sort<16>(context, keys.data(), kCount); });
}

void pipelines() {
  std::vector<int> in = generate<int>(kCount, random_bits);
  std::vector<long long> out(kCount);
  check(cudaHostRegister(in.data(), kCount * sizeof in[0], cudaHostRegisterDefault));
  check(cudaHostRegister(out.data(), kCount * sizeof out[0], cudaHostRegisterDefault));
  std::printf("\n| Pipeline, 256 MiB up and 512 MiB down, pinned | ms |\n|---|---:|\n");
  for (const unsigned streams : {1, 3}) {
    Pipeline<int, long long> pipeline(1 << 20, streams);
    const double time =
        host_microseconds([&] { pipeline.run(in.data(), out.data(), kCount, SquareChunk{}); });
    std::printf("| %u stream%s | %.1f |\n", streams, streams == 1 ? "" : "s", time / 1000);
  }
  check(cudaHostUnregister(in.data()));
  check(cudaHostUnregister(out.data()));
}

}  // namespace

int main() try {
  cudaDeviceProp device{};
  check(cudaGetDeviceProperties(&device, 0));
  std::printf("%s, CUDA %d.%d, CUB %d.%d.%d.\n\n", device.name, CUDART_VERSION / 1000,
              CUDART_VERSION % 1000 / 10, CUB_MAJOR_VERSION, CUB_MINOR_VERSION, CUB_SUBMINOR_VERSION);
  std::printf(
      "| 64M elements | Kernel | µs | Billion elements/s | Of CUB's throughput "
      "|\n|---|---|---:|---:|---:|\n");
  Context context;
  const DeviceArray<unsigned> values(generate<unsigned>(kCount, random_bits));
  histograms(context, reinterpret_cast<const unsigned char*>(values.data()));
  reductions(context, values.data());
  scans(context, values.data());
  sorts(context, values.data());
  pipelines();
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
