// What the tests of the library share.
#pragma once

#include <warpsan/catch2.h>

#include <algorithm>
#include <numeric>

#include "inputs.cuh"

using kernels::Context;
using kernels::DeviceArray;

// Odd, and many tiles long. Every access is checked on the emulator, so it gets less.
inline std::size_t large(std::size_t on_emulator) {
  return warpsan::testing::on_emulator() ? on_emulator : 100 * on_emulator + 1;
}

// Calls test(context, count) at sizes around those of warps, blocks and tiles, and requires that it is clean.
// The last call has so few blocks that each must loop.
template <class Test>
void for_each_size(std::initializer_list<std::size_t> counts, std::size_t large_count, Test test) {
  Context context, three_blocks(nullptr, 3);
  for (const std::size_t count : counts) {
    CAPTURE(count);
    WARPSAN_REQUIRE_CLEAN(test(context, count));
  }
  CAPTURE(large_count);
  WARPSAN_REQUIRE_CLEAN(test(context, large(large_count)));
  WARPSAN_REQUIRE_CLEAN(test(three_blocks, large_count));
}

// Catch2 would print every element.
template <class T>
void require_equal(const std::vector<T>& got, const std::vector<T>& want) {
  REQUIRE(got.size() == want.size());
  const std::size_t first_wrong = std::mismatch(got.begin(), got.end(), want.begin()).first - got.begin();
  REQUIRE(first_wrong == want.size());
}
