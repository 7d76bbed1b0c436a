// Two streams factor their own matrices, with one workspace between them. Only a triangle of each is written.
// expect: stream-race
// flags: -lcusolver
// seeds: 1
#include <cusolverDn.h>

#include "../api/check.h"

int main() {
  cusolverDnHandle_t handle;
  cusolverDnCreate(&handle);
  float *a, *work;
  int *info = managed<int>(2), size = 0;
  cudaMalloc(&a, 8 * sizeof(float));
  const float column[] = {4, 2}, corner = 10;
  for (int i = 0; i < 2; ++i) {
    cudaMemcpy(a + 4 * i, column, sizeof column, cudaMemcpyHostToDevice);
    cudaMemcpy(a + 4 * i + 3, &corner, sizeof corner, cudaMemcpyHostToDevice);
  }
  cusolverDnSpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, 2, a, 2, &size);
  cudaMalloc(&work, 2 * size * sizeof(float));
  cudaDeviceSynchronize();
  for (int i = 0; i < 2; ++i) {
    cusolverDnSetStream(handle, new_stream());
    cusolverDnSpotrf(handle, CUBLAS_FILL_MODE_LOWER, 2, a + 4 * i, 2, work, size, info + i);  // <- here
#ifdef FIXED
    work += size;
#endif
  }
  cudaDeviceSynchronize();
  CHECK(fetch(a + 7) == 3);
  return report();
}
