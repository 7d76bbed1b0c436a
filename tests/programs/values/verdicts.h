// Runs pieces of host code, and says of each whether it uses an undefined value.
#pragma once

#include <warpsan/testing.h>

#include "../expect.h"

// Each finding's report, one after another. Any other trouble is printed.
template <class Code>
std::string undefined_uses(Code code) {
  const warpsan::testing::Observation seen = warpsan::testing::observe(code);
  std::string reports;
  for (const auto& finding : seen.findings) {
    if (finding.kind != "uninitialized-read") puts(finding.report.c_str());
    reports += finding.report;
  }
  EXPECT(seen.error == cudaSuccess);
  return reports;
}

#define EXPECT_NO_USE(...) fputs(undefined_uses([&] { __VA_ARGS__; }).c_str(), stdout)
#define EXPECT_USE(words, ...) EXPECT(undefined_uses([&] { __VA_ARGS__; }).find(words) != std::string::npos)

// Its first `written` elements are 1.
template <class T>
T* fresh(size_t count, size_t written = 0) {
  T* memory = nullptr;
  cudaMalloc(&memory, count * sizeof(T));
  const std::vector<T> ones(written, T(1));
  cudaMemcpy(memory, ones.data(), written * sizeof(T), cudaMemcpyHostToDevice);
  return memory;
}

template <class T>
std::vector<T> fetch(const T* memory, size_t count) {
  std::vector<T> values(count);
  cudaMemcpy(values.data(), memory, count * sizeof(T), cudaMemcpyDeviceToHost);
  return values;
}
