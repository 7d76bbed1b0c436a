// Correct: what a thread holds survives barriers, whether it is its own, the block's, or in a local array.
// expect: clean
#include <cassert>
#include <cstdio>
#include <vector>

constexpr int kThreads = 5 * 3 * 3, kBlocks = 3;

// `exchange` passes barriers, and gives its argument back.
template <class Exchange>
__host__ __device__ double work(int t, int block, int rounds, Exchange exchange) {
  int history[4] = {t, 0, 0, 0};
  double own = t % 3 == 0 ? 0.5 : t;
  bool flag = t > 7;
  int width = 1;
  for (int round = 0; round < rounds + block; ++round, width = 3 * width % 7) {
    int steps = 0;
    while (steps < t % 5) ++steps;
    if (round % 2 == block % 2) history[(round + t) % 4] += exchange(t + width);
    for (int inner = 0; inner < width; ++inner) own += steps * exchange(t * inner) + flag;
    flag = !flag;
  }
  return own + history[0] + 2 * history[1] + 3 * history[2] + 4 * history[3] + width;
}

__global__ void kernel(double* out, int rounds) {
  __shared__ int slot[kThreads];
  const int t = threadIdx.x + 5 * (threadIdx.y + 3 * threadIdx.z);
  assert(t < kThreads);
  out[blockIdx.x * kThreads + t] = work(t, blockIdx.x, rounds, [&](int value) {
    slot[t] = value;
    __syncthreads();
    assert(slot[(t + 1) % kThreads] >= 0);
    value = slot[t];
    __syncthreads();
    return value;
  });
}

int main() {
  double* out;
  cudaMallocManaged(&out, kBlocks * kThreads * sizeof *out);
  kernel<<<kBlocks, dim3(5, 3, 3)>>>(out, 4);
  bool ok = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; i < kBlocks * kThreads; ++i) ok &= out[i] == work(i % kThreads, i / kThreads, 4, [](int value) { return value; });
  puts(ok ? "ok" : "wrong");
}
