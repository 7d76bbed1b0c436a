// The library's histograms with shared bins and with private bins, on the same bytes, for a profiler.
// expect: clean
// seeds: 1
#include <cstdio>

#include "library/histogram.cuh"

int main() {
  using namespace kernels;
  std::vector<unsigned char> bytes(1 << 18);
  std::vector<Total> want(kByteValues);
  for (unsigned i = 0, random = 1; i < bytes.size(); ++i) {
    random = random * 1664525 + 1013904223;
    bytes[i] = random >> 24;
    ++want[bytes[i]];
  }

  Context context;
  const DeviceArray<unsigned char> input(bytes);
  const DeviceArray<Total> shared(kByteValues), with_private(kByteValues);
  histogram_shared_bins(context, input.data(), input.size(), shared.data());
  histogram_private_bins(context, input.data(), input.size(), with_private.data());

  const bool is_right = shared.to_host() == want && with_private.to_host() == want;
  std::puts(is_right ? "ok" : "wrong");
  return is_right ? 0 : 1;
}
