// Unwritten bytes stay so through a copy, in one member of a struct, in part of a word, and in managed memory.
// expect: uninitialized-load
// flags: --checks uninitialized-load
// says: byte 6 of the 8-byte device allocation
// says: byte 8 of the 16-byte device allocation
// says: of the 64-byte managed allocation
#include <cstdio>

__global__ void look(const int* copied, const float4* vector, const int* managed, float* out) {
  out[0] = copied[1];
  const float4 whole = *vector;
  out[1] = whole.x;
  out[2] = managed[9];
}

int main() {
  int *partial, *copied, *managed;
  float4* vector;
  float* out;
  cudaMalloc(&partial, 8);
  cudaMalloc(&copied, 8);
  cudaMalloc(&vector, 16);
  cudaMalloc(&out, 12);
  cudaMallocManaged(&managed, 64);
  cudaMemset(partial, 0, 6);
  cudaMemset(vector, 0, 8);
  cudaMemcpy(copied, partial, 8, cudaMemcpyDeviceToDevice);
  look<<<1, 1>>>(copied, vector, managed, out);
  return cudaDeviceSynchronize();
}
