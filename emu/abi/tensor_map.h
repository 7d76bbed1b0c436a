// What the 128 opaque bytes of a CUtensorMap hold here. The driver API writes them, tensormap.replace changes
// them, and a tensor copy reads them. Dimension 0 is the innermost.
#pragma once

#include <array>
#include <cstdint>

#include "abi/async.h"

namespace warpsan::abi {

struct TensorMap {
  // A kernel may build a tiled one from zeros, with tensormap.replace.
  static constexpr std::uint32_t tiled = 0, im2col = 0x69326320;

  [[nodiscard]] bool is_one() const { return (mode == tiled || mode == im2col) && steps[0] != 0; }

  std::uint64_t address;
  std::uint64_t unused;  // CUTLASS clears a bit here, to work around a fault of NVIDIA's driver.
  std::array<std::uint64_t, 4> strides;  // In bytes, from dimension 1 on.
  std::array<std::uint32_t, 5> sizes;    // 0 stands for 2^32.
  std::array<std::uint32_t, 5> box;      // For im2col, the channels and the pixels.
  std::array<std::int16_t, 3> lower_corner;
  std::array<std::int16_t, 3> upper_corner;
  std::uint32_t mode;  // `tiled` or `im2col`.
  std::array<std::uint8_t, 5> steps;
  std::uint8_t last_dimension;
  Element element;
  std::uint8_t interleave;
  std::uint8_t swizzle;  // 0 for none, and 1, 2 and 3 for 32, 64 and 128 bytes.
  std::uint8_t fills_with_nan;
  std::array<std::uint8_t, 14> padding;
};
static_assert(sizeof(TensorMap) == 128);

}  // namespace warpsan::abi
