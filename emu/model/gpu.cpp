#include "model/gpu.h"

#include <algorithm>

namespace warpsan {
namespace {

// clang-format off
constexpr Gpu cards[] = {
    // arch, name,                  SMs, blocks, threads, shared, opt-in, GiB, L2, MHz, memory MHz, bus, FP32:FP64
    { 35, "Tesla K40",               15, 16, 2048,  48,  48,  12,   1536,  745,  3004,  384,  3},
    { 50, "GeForce GTX 750 Ti",       5, 32, 2048,  64,  48,   2,   2048, 1085,  2700,  128, 32},
    { 52, "Tesla M40",               24, 32, 2048,  96,  48,  12,   3072, 1112,  3004,  384, 32},
    { 60, "Tesla P100",              56, 32, 2048,  64,  48,  16,   4096, 1480,   715, 4096,  2},
    { 61, "GeForce GTX 1080 Ti",     28, 32, 2048,  96,  48,  11,   2816, 1582,  5505,  352, 32},
    { 70, "Tesla V100",              80, 32, 2048,  96,  96,  16,   6144, 1530,   877, 4096,  2},
    { 75, "Tesla T4",                40, 16, 1024,  64,  64,  16,   4096, 1590,  5001,  256, 32},
    { 80, "NVIDIA A100",            108, 32, 2048, 164, 163,  40,  40960, 1410,  1215, 5120,  2},
    { 86, "NVIDIA GeForce RTX 3090", 82, 16, 1536, 100,  99,  24,   6144, 1695,  9751,  384, 64},
    { 89, "NVIDIA GeForce RTX 4090",128, 24, 1536, 100,  99,  24,  73728, 2520, 10501,  384, 64},
    { 90, "NVIDIA H100",            132, 32, 2048, 228, 227,  80,  51200, 1980,  2619, 5120,  2},
    {100, "NVIDIA B200",            148, 32, 2048, 228, 227, 180, 129536, 1965,  3996, 7680,  2},
    {120, "NVIDIA GeForce RTX 5090",170, 24, 1536, 100,  99,  32,  98304, 2407, 14001,  512, 64},
};
// clang-format on

constexpr std::uint64_t round_up(std::uint64_t value, std::uint64_t unit) {
  return (value + unit - 1) / unit * unit;
}

}  // namespace

int Gpu::occupancy(std::uint64_t threads, std::size_t shared_bytes) const {
  if (threads == 0 || threads > threads_per_block) return 0;
  if (shared_bytes > static_cast<std::size_t>(shared_kib_per_block) << 10) return 0;

  const int by_threads = threads_per_multiprocessor / static_cast<int>(round_up(threads, threads_per_warp));
  const int blocks = std::min(blocks_per_multiprocessor, by_threads);
  const auto shared =
      static_cast<int>(round_up(shared_bytes + reserved_shared_bytes(), arch >= 80 ? 128 : 256));
  return shared == 0 ? blocks : std::min(blocks, (shared_kib_per_multiprocessor << 10) / shared);
}

const Gpu& gpu_for(unsigned arch) {
  const Gpu* newer = std::ranges::upper_bound(cards, arch, {}, &Gpu::arch);
  return newer == cards ? *newer : newer[-1];
}

}  // namespace warpsan
