// Assertions for host code.
#pragma once

#include <cstdio>

static int failures = 0;

#define CHECK(condition) ((condition) ? 0 : (printf("line %d: %s\n", __LINE__, #condition), ++failures))
#define OK(call) CHECK((call) == cudaSuccess)

inline int report() {
  OK(cudaDeviceSynchronize());
  if (failures == 0) puts("ok");
  return failures != 0;
}

template <class T>
T* managed(size_t count) {
  T* memory = nullptr;
  OK(cudaMallocManaged(&memory, count * sizeof(T)));
  OK(cudaMemset(memory, 0, count * sizeof(T)));
  return memory;
}

template <class T>
T fetch(const T* on_device) {
  T value{};
  OK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDefault));
  return value;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

// Makes the later work of `waiter` follow what `source` has been given so far.
inline void follow(cudaStream_t waiter, cudaStream_t source) {
  cudaEvent_t event;
  OK(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  OK(cudaEventRecord(event, source));
  OK(cudaStreamWaitEvent(waiter, event));
  OK(cudaEventDestroy(event));
}
