// Each way into the read-only cache misses a write of the same launch, even the thread's own.
// expect: stale-read
#include <cstdio>

__global__ void by_ptx(int* data, int* out) {
  data[threadIdx.x] = 1;  // <- here
#ifdef FIXED
  asm volatile("ld.global.u32 %0, [%1];" : "=r"(out[threadIdx.x]) : "l"(data + threadIdx.x));
#else
  asm volatile("ld.global.nc.u32 %0, [%1];" : "=r"(out[threadIdx.x]) : "l"(data + threadIdx.x));  // <- here
#endif
}

__global__ void by_vector(int4* data, int4* out) {
#ifdef FIXED
  out[threadIdx.x] = __ldg(data + threadIdx.x);
#endif
  data[threadIdx.x] = make_int4(1, 2, 3, 4);  // <- here
#ifndef FIXED
  out[threadIdx.x] = __ldg(data + threadIdx.x);  // <- here
#endif
}

__global__ void by_texture(int* data, cudaTextureObject_t texture, int* out) {
#ifdef FIXED
  out[threadIdx.x] = tex1Dfetch<int>(texture, 31 - threadIdx.x);
  __syncthreads();
#endif
  data[threadIdx.x] = 1;  // <- here
#ifndef FIXED
  __syncthreads();
  out[threadIdx.x] = tex1Dfetch<int>(texture, 31 - threadIdx.x);  // <- here
#endif
}

int main() {
  constexpr int bytes = 32 * sizeof(int4);
  int *data, *out;
  cudaMalloc(&data, bytes);
  cudaMalloc(&out, bytes);
  cudaMemset(data, 0, bytes);
  cudaResourceDesc resource = {cudaResourceTypeLinear};
  resource.res.linear = {data, cudaCreateChannelDesc<int>(), bytes};
  cudaTextureDesc plain = {};
  cudaTextureObject_t texture;
  cudaCreateTextureObject(&texture, &resource, &plain, nullptr);

  by_ptx<<<1, 32>>>(data, out);
  by_vector<<<1, 32>>>(reinterpret_cast<int4*>(data), reinterpret_cast<int4*>(out));
  by_texture<<<1, 32>>>(data, texture, out);
  puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "wrong");
}
