// Findings for the tests of suppressions, filters and annotations. argv[1] chooses them.
#include <warpsan/annotations.h>

#include <cstdio>
#include <string>

namespace {
namespace ops {
template <class T, unsigned N>
__device__ void store(T* slot) {
  /* é */ *slot = threadIdx.x;
}
}  // namespace ops

__device__ void left(int* p) { ops::store<int, 4>(p); }
__device__ void right(int* p) { ops::store<int, 4>(p); }
}  // namespace

template <class T>
__global__ void both(T* p) {
  left(p);
  right(p + 1);
}

__global__ void plain(int* p) { *p = threadIdx.x + blockIdx.x; }

template <class F>
__global__ void apply(F f) {
  f();
}

__global__ void deliberate(int* p, bool also_another) {
  WARPSAN_DELIBERATE_RACE(p[0] = threadIdx.x);
  p[2 + threadIdx.x] = WARPSAN_DELIBERATE_RACE(p[0]) < 64;
  if (also_another) p[1] = threadIdx.x;
}

__global__ void fill(int* piece, int count) { piece[threadIdx.x % count] = 1; }

__global__ void talk() { printf("%d,%d:%d ", blockIdx.x, blockIdx.y, threadIdx.x); }

int main(int, char** argv) {
  const std::string which = argv[1];
  int* p;
  cudaMalloc(&p, 1024);
  if (which == "races") {
    both<<<1, 2>>>(p);
    plain<<<1, 2>>>(p);
  }
  if (which == "lambda") apply<<<1, 2>>>([=] __device__ { *p = threadIdx.x; });
  if (which == "million") plain<<<1024, 1024>>>(p);
  if (which == "deliberate" || which == "undeclared") deliberate<<<1, 64>>>(p, which == "undeclared");
  if (which == "talk") talk<<<dim3(2, 2), 4>>>();
  if (which == "beyond") fill<<<1, 257>>>(p, 257);
  if (which.rfind("pool", 0) == 0) {
    WARPSAN_POOL_ALLOC(p, 40);
    WARPSAN_POOL_ALLOC(p + 10, 40);
    cudaMemset(p, 0, 1024);
    fill<<<1, 10>>>(p + 10, 10);
    if (which == "pool-overrun") fill<<<1, 11>>>(p, 11);
    // The launches above may not have run yet.
    WARPSAN_POOL_FREE(p + 10);
    if (which == "pool-stale") fill<<<1, 1>>>(p + 12, 1);
    WARPSAN_POOL_ALLOC(p + 10, 80);
    fill<<<1, 20>>>(p + 10, 20);
    if (which == "pool-race") plain<<<1, 2>>>(p + 13);
  }
  cudaDeviceSynchronize();
}
