// CUDA plumbing shared by the workloads.
#pragma once
#include <cuda_runtime.h>

#include "problems.h"

#ifndef HOST_LOOP_ONLY
#define HOST_LOOP_ONLY 0  // 1 times only the host's loop of a workload in irregular/, and needs no device.
#endif

inline void check(cudaError_t error) {
  if (error == cudaSuccess || HOST_LOOP_ONLY) return;
  std::fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
  std::exit(2);
}

// A device copy of a host vector.
template <class T>
struct DeviceArray {
  T* data = nullptr;
  explicit DeviceArray(const std::vector<T>& host) {
    check(cudaMalloc(&data, host.size() * sizeof(T)));
    check(cudaMemcpy(data, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice));
  }
  DeviceArray(const DeviceArray&) = delete;
  ~DeviceArray() { check(cudaFree(data)); }
  void copyTo(std::vector<T>& host) const {
    check(cudaMemcpy(host.data(), data, host.size() * sizeof(T), cudaMemcpyDeviceToHost));
  }
};

// Seconds from the first launch to the end of the final synchronize.
template <class Launches>
double timed(Launches launches) {
  check(cudaDeviceSynchronize());
  return secondsOf([&] {
    launches();
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  });
}
