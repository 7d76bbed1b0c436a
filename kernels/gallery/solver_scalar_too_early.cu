// A dot product and the update that needs it are fused into one kernel, but a barrier holds only one block.
// expect: data-race
#include "gallery.cuh"

constexpr int kBlocks = 4, kThreads = 64, kCount = kBlocks * kThreads;

__device__ void add_to_dot(const float* r, float* dot) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(dot, r[i] * r[i]);  // <- here
}

__device__ void scale(float* r, const float* dot) {
  r[blockIdx.x * blockDim.x + threadIdx.x] /= sqrtf(*dot);  // <- here
}

#ifdef FIXED
__global__ void dot_kernel(const float* r, float* dot) { add_to_dot(r, dot); }
__global__ void scale_kernel(float* r, const float* dot) { scale(r, dot); }
#else
__global__ void normalize(float* r, float* dot) {
  add_to_dot(r, dot);
  __syncthreads();
  scale(r, dot);
}
#endif

int main() {
  float* r = managed<float>(kCount);
  float* dot = managed<float>(1);
  for (int i = 0; i < kCount; ++i) r[i] = 2;

#ifdef FIXED
  dot_kernel<<<kBlocks, kThreads>>>(r, dot);
  scale_kernel<<<kBlocks, kThreads>>>(r, dot);
#else
  normalize<<<kBlocks, kThreads>>>(r, dot);
#endif
  cudaDeviceSynchronize();

  bool is_right = true;
  for (int i = 0; i < kCount; ++i) is_right &= r[i] == 1.0f / 16;
  return conclude(is_right);
}
