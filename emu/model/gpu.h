// The card that each -arch stands for, and how many blocks it holds at once.
#pragma once

#include <cstddef>
#include <cstdint>

#include "model/launch_config.h"

namespace warpsan {

struct Gpu {
  // The same on every card.
  static constexpr int threads_per_warp = 32;
  static constexpr int threads_per_block = 1024;
  static constexpr Dim3 largest_block{1024, 1024, 64};
  static constexpr Dim3 largest_grid{INT32_MAX, 65535, 65535};
  static constexpr int shared_bytes_without_opt_in = 48 << 10;
  static constexpr int constant_bytes = 64 << 10;
  static constexpr int registers = 64 << 10;
  // What every kernel is said to use. Registers are not modelled, and this many never limit occupancy.
  static constexpr int registers_per_thread = 32;

  unsigned arch;  // 80 for sm_80.
  const char* name;
  int multiprocessors;
  int blocks_per_multiprocessor;
  int threads_per_multiprocessor;
  int shared_kib_per_multiprocessor;
  int shared_kib_per_block;  // With opt-in.
  int memory_gib;
  int l2_kib;
  int clock_mhz;
  int memory_clock_mhz;
  int memory_bus_bits;
  int single_to_double_ratio;

  // The shared memory that the system keeps for itself in every block.
  [[nodiscard]] int reserved_shared_bytes() const { return arch >= 80 ? 1024 : 0; }

  // How many such blocks one multiprocessor holds; 0 if not even one fits.
  [[nodiscard]] int occupancy(std::uint64_t threads, std::size_t shared_bytes) const;
};

// The newest card that is no newer than `arch`, or the oldest of all.
const Gpu& gpu_for(unsigned arch);

}  // namespace warpsan
