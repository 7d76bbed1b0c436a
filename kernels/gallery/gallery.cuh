// What the programs of the gallery share. Each holds one mistake, which -DFIXED corrects.
#pragma once

#include <cstdio>

// Zeros that the host and the device can both address. They last until the program ends.
template <class T>
T* managed(size_t count) {
  T* data = nullptr;
  cudaMallocManaged(&data, count * sizeof(T));
  cudaMemset(data, 0, count * sizeof(T));
  cudaDeviceSynchronize();
  return data;
}

// Prints the outcome, and returns the program's exit status.
inline int conclude(bool is_right) {
  const cudaError_t error = cudaGetLastError();
  std::puts(error != cudaSuccess ? cudaGetErrorString(error) : is_right ? "ok" : "wrong");
  return error == cudaSuccess && is_right ? 0 : 1;
}
