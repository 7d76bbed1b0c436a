// Times by the device's clock.
#pragma once

#include "../../kernels/library/context.cuh"
#include "host_time.h"

// Reads, so that the cache is left with nothing to write back.
static __global__ void fill_cache(const int4* zeros, std::size_t count) {
  for (std::size_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x)
    if (zeros[i].x != 0) __trap();
}

// The median time of `work` on the device, in microseconds, after one run to warm up. Before each run,
// `prepare` runs and the L2 cache is filled with other data. That also keeps the device busy while the host
// queues `work`.
template <class Work, class Prepare>
double device_microseconds(Work work, Prepare prepare) {
  using kernels::check;
  constexpr int kRuns = 21;
  const kernels::DeviceArray<int4> other_data(32 << 20);
  check(cudaMemset(other_data.data(), 0, other_data.size() * sizeof(int4)));
  cudaEvent_t start = nullptr, stop = nullptr;
  check(cudaEventCreate(&start));
  check(cudaEventCreate(&stop));
  std::vector<double> times;
  for (int run = 0; run <= kRuns; ++run) {
    prepare();
    fill_cache<<<1024, 1024>>>(other_data.data(), other_data.size());
    check(cudaEventRecord(start));
    work();
    check(cudaEventRecord(stop));
    check(cudaEventSynchronize(stop));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start, stop));
    if (run > 0) times.push_back(1000.0 * milliseconds);
  }
  check(cudaEventDestroy(start));
  check(cudaEventDestroy(stop));
  return median(times);
}

template <class Work>
double device_microseconds(Work work) {
  return device_microseconds(work, [] {});
}
