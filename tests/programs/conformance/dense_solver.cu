// Jacobi's iteration on a dense system: 1,200 launches of 1,024 threads, four to a row.
// expect: clean
// flags: -arch=sm_90
// seeds: 1
#include <cmath>
#include <cstdio>
#include <utility>
#include <vector>

constexpr int kSize = 256, kParts = 4, kSteps = 1200;

__global__ void step(const float* a, const float* b, const float* x, float* next) {
  __shared__ float old[kSize], partial[kParts][kSize];
  const int row = threadIdx.x, part = threadIdx.y;
  if (part == 0) old[row] = x[row];
  __syncthreads();
  float sum = 0;
  for (int column = part; column < kSize; column += kParts) sum += a[column * kSize + row] * old[column];
  partial[part][row] = sum;
  __syncthreads();
  if (part != 0) return;
  for (int other = 1; other < kParts; ++other) sum += partial[other][row];
  next[row] = old[row] + (b[row] - sum) / a[row * kSize + row];
}

float* upload(const std::vector<float>& values) {
  float* device;
  cudaMalloc(&device, values.size() * sizeof(float));
  cudaMemcpy(device, values.data(), values.size() * sizeof(float), cudaMemcpyHostToDevice);
  return device;
}

int main() {
  // Barely dominant diagonals, so that it is still converging at the end and every launch counts.
  std::vector<float> a(kSize * kSize), b(kSize), x(kSize);
  for (int row = 0; row < kSize; ++row) {
    float diagonal = 2;
    for (int column = 0; column < kSize; ++column)
      if (column != row) diagonal -= a[column * kSize + row] = -1.0f - (row * 7 + column * 13) % 5;
    a[row * kSize + row] = diagonal;
    b[row] = 1 + row % 3;
  }
  const float *d_a = upload(a), *d_b = upload(b);
  float *d_x = upload(x), *d_next = upload(x);
  for (int n = 0; n < kSteps; ++n, std::swap(d_x, d_next)) step<<<1, dim3(kSize, kParts)>>>(d_a, d_b, d_x, d_next);
  if (cudaMemcpy(x.data(), d_x, kSize * sizeof(float), cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  for (int row = 0; row < kSize; row += 37) printf("x[%d] = %.7f\n", row, x[row]);
}
