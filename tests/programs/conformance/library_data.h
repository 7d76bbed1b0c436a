// Moves the arrays of a library's test to and from the device, and prints them and its statuses.
#pragma once

#include <cmath>
#include <cstdio>
#include <vector>

#define STATUS(...) printf("%s: %d\n", #__VA_ARGS__, int(__VA_ARGS__))
// Prints only a failure.
#define MUST(...) ((__VA_ARGS__) == 0 || printf("line %d failed\n", __LINE__))

template <class T>
T* upload(const std::vector<T>& values) {
  T* device;
  cudaMalloc(&device, values.size() * sizeof(T));
  cudaMemcpy(device, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
  return device;
}

template <class T>
std::vector<T> download(const void* device, size_t count) {
  std::vector<T> values(count);
  cudaDeviceSynchronize();
  cudaMemcpy(values.data(), device, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}

// Small integers, in no order.
template <class T>
T* filled(size_t count, int salt = 0) {
  std::vector<T> values(count);
  for (size_t i = 0; i < count; ++i) values[i] = T(float(int((i * i * 7 + i * 3 + salt) % 11) - 5));
  return upload(values);
}

// To two decimals, so that the last bits do not matter.
template <class T>
void show(const char* label, const void* device, size_t count) {
  printf("%s:", label);
  for (const T value : download<T>(device, count))
    printf(" %g", std::floor(double(value) * 100 + 0.4321) / 100);
  puts("");
}
