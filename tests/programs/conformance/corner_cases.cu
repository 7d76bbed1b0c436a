// Subnormal atomics, what BLAS reads when alpha is zero, read-only registration, and a pool's memory after a reset.
// expect: clean
// may-warn: api-error
// flags: -lcublas
#include <cublas_v2.h>

#include <cstdio>
#include <cstdlib>

__global__ void add_small(float* global, float* sums) {
  __shared__ float shared[4];
  const float tiny = __uint_as_float(5), small = __uint_as_float(0x00800001), smallest = __uint_as_float(0x00800000);
  for (int space = 0; space < 2; ++space) {
    float* p = space == 0 ? global : shared;
    p[0] = tiny, p[1] = p[2] = small, p[3] = -tiny;
    atomicAdd(p, tiny);
    atomicAdd(p + 1, -smallest);
    atomicAdd(p + 2, tiny);
    atomicAdd(p + 3, -0.0F);
    for (int i = 0; i < 4; ++i) sums[4 * space + i] = p[i];
  }
}

void subnormals() {
  float *global, *sums;
  cudaMalloc(&global, 4 * sizeof(float));
  cudaMallocManaged(&sums, 8 * sizeof(float));
  add_small<<<1, 1>>>(global, sums);
  cudaDeviceSynchronize();
  for (int i = 0; i < 8; ++i) printf("%08x%c", reinterpret_cast<unsigned*>(sums)[i], i % 4 == 3 ? '\n' : ' ');
}

void alpha_zero() {
  float *unwritten, *c;
  cudaMalloc(&unwritten, 16 * sizeof(float));
  cudaMallocManaged(&c, 16 * sizeof(float));
  for (int i = 0; i < 16; ++i) c[i] = 3;
  const float zero = 0, two = 2;
  cublasHandle_t handle;
  cublasCreate(&handle);
  cublasSgemm(handle, CUBLAS_OP_T, CUBLAS_OP_N, 4, 4, 4, &zero, unwritten, 4, unwritten, 4, &two, c, 4);
  cublasSgemv(handle, CUBLAS_OP_N, 4, 4, &zero, unwritten, 4, unwritten, 1, &two, c, 1);
  cublasSger(handle, 4, 4, &zero, unwritten, 1, unwritten, 1, c, 4);
  cublasSaxpy(handle, 4, &zero, unwritten, 1, c, 1);
  cublasDestroy(handle);
  cudaDeviceSynchronize();
  printf("%g %g\n", c[0], c[15]);
}

void read_only() {
  int *host = static_cast<int*>(aligned_alloc(4096, 4096)), *device;
  *host = 7;
  cudaMalloc(&device, sizeof(int));
  cudaMemset(device, 0, sizeof(int));
  cudaHostRegister(host, 4096, cudaHostRegisterReadOnly);
  puts(cudaGetErrorName(cudaMemcpy(host, device, sizeof(int), cudaMemcpyDeviceToHost)));
  puts(cudaGetErrorName(cudaMemset(host, 0, sizeof(int))));
  puts(cudaGetErrorName(cudaMemcpy(device, host, sizeof(int), cudaMemcpyHostToDevice)));
}

void pool_after_reset() {
  int *pooled, value = 9;
  cudaMallocAsync(&pooled, sizeof value, 0);
  cudaMemcpy(pooled, &value, sizeof value, cudaMemcpyHostToDevice);
  cudaDeviceReset();
  value = 0;
  cudaMemcpy(&value, pooled, sizeof value, cudaMemcpyDeviceToHost);
  printf("%d %s\n", value, cudaGetErrorName(cudaFree(pooled)));
}

int main() {
  subnormals();
  alpha_zero();
  read_only();
  pool_after_reset();
}
