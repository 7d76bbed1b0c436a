// Assertions for self-checking programs, on the host and on the device.
#pragma once

#include <cstdio>
#include <cstdlib>

// A failure prints its line, so the output is no longer just "ok".
#define EXPECT(...) ((__VA_ARGS__) ? (void)0 : (void)printf("line %d failed: %s\n", __LINE__, #__VA_ARGS__))

inline int finish() {
  EXPECT(cudaGetLastError() == cudaSuccess);
  EXPECT(cudaDeviceSynchronize() == cudaSuccess);
  puts("ok");
  return 0;
}
