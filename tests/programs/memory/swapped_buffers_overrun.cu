// A pointer that alternates between two shared arrays keeps the bounds of the one that it points into.
// expect: out-of-bounds
// says: shared `small[64]`
#include <cstdio>

__global__ void rounds(int* out, int count) {
  __shared__ int large[128];
#ifdef FIXED
  __shared__ int small[128];
#else
  __shared__ int small[64];
#endif
  int *from = large, *to = small;
  for (int round = 0; round < count; ++round) {
    from[2 * threadIdx.x] = round;  // <- here
    *out = from[0];
    int* next = to;
    to = from;
    from = next + 64;
  }
}

int main() {
  int* out;
  cudaMallocManaged(&out, sizeof(int));
  rounds<<<1, 1>>>(out, 2);
  puts(cudaDeviceSynchronize() == cudaSuccess && *out == 1 ? "ok" : "wrong");
}
