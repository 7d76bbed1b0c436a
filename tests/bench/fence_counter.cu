// Every thread writes, fences and takes a ticket, and the last one reads what all wrote. The argument is the
// number of threads. Time and memory should grow in proportion to it.
#include <sys/resource.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>

__global__ void gather(int* values, unsigned* done, int* total) {
  const unsigned count = gridDim.x * blockDim.x;
  values[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __threadfence();
  if (atomicAdd(done, 1) != count - 1) return;
  __threadfence();
  for (unsigned i = 0; i < count; ++i) *total += values[i];
}

int main(int argc, char** argv) {
  const int threads = argc > 1 ? std::atoi(argv[1]) / 256 * 256 : 1 << 20;
  int *values, *total;
  unsigned* done;
  cudaMalloc(&values, threads * sizeof *values);
  cudaMallocManaged(&done, sizeof *done);
  cudaMallocManaged(&total, sizeof *total);
  *done = *total = 0;

  const auto start = std::chrono::steady_clock::now();
  gather<<<threads / 256, 256>>>(values, done, total);
  cudaDeviceSynchronize();
  const std::chrono::duration<double> took = std::chrono::steady_clock::now() - start;
  rusage usage;
  getrusage(RUSAGE_SELF, &usage);
  printf("threads=%d seconds=%.2f peak_mb=%ld %s\n", threads, took.count(), usage.ru_maxrss >> 10,
         *total == threads ? "ok" : "wrong");
  return *total != threads;
}
