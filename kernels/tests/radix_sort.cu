#include "../library/radix_sort.cuh"

#include <cmath>

#include "support.cuh"

namespace {

// Where each key of the result came from.
template <int kBits, class Key>
std::vector<unsigned> sorted_order(Context& context, const std::vector<Key>& keys) {
  const DeviceArray<Key> data(keys);
  const DeviceArray<unsigned> indices(generate<unsigned>(keys.size(), [](std::size_t i) { return i; }));
  kernels::radix_sort<kBits>(context, data.data(), indices.data(), keys.size());
  std::vector<unsigned> order = indices.to_host();
  require_equal(data.to_host(), generate<Key>(keys.size(), [&](std::size_t i) { return keys.at(order[i]); }));
  return order;
}

template <int kBits, class Key>
void require_stable_sort(Context& context, const std::vector<Key>& keys) {
  auto want = generate<unsigned>(keys.size(), [](std::size_t i) { return i; });
  std::sort(want.begin(), want.end(),
            [&](unsigned a, unsigned b) { return std::pair(keys[a], a) < std::pair(keys[b], b); });
  require_equal(sorted_order<kBits>(context, keys), want);
}

// Negative and positive, with each key about four times.
std::vector<int> repeated_keys(std::size_t count) {
  return generate<int>(count, [=](std::size_t i) { return random_bits(random_bits(i) % (count / 4 + 1)); });
}

}  // namespace

TEST_CASE("radix sort with 8-bit digits is stable") {
  for_each_size({0, 1, 2, 33, 4224, 4225}, 30'001, [](Context& context, std::size_t count) {
    require_stable_sort<8>(context, repeated_keys(count));
  });
  Context context;
  WARPSAN_REQUIRE_CLEAN(require_stable_sort<8>(context, std::vector<int>(5000, 0x7fffffff)));
}

TEST_CASE("radix sort with 16-bit digits is stable") {
  for_each_size({0, 1, 33}, 3001, [](Context& context, std::size_t count) {
    require_stable_sort<16>(context, repeated_keys(count));
  });
}

// One pass, so the result is copied back; and two segments.
TEST_CASE("radix sort with 16-bit digits joins its segments") {
  Context context;
  WARPSAN_REQUIRE_CLEAN(require_stable_sort<16>(context, generate<std::uint16_t>(131'075, random_bits)));
}

TEST_CASE("radix sort does not depend on the order of blocks") {
  Context context;
  const std::vector<int> keys = repeated_keys(9000);
  WARPSAN_REQUIRE_SAME_RESULT(4, sorted_order<8>(context, keys));
}

TEST_CASE("radix sort orders doubles") {
  auto keys = generate<double>(3000, [](std::size_t i) { return std::tan(random_fraction(i) * 3); });
  keys.insert(keys.end(), {HUGE_VAL, 0.0, -HUGE_VAL, -0.0, 5e-324});
  const DeviceArray<double> data(keys);
  Context context;
  WARPSAN_REQUIRE_CLEAN(kernels::radix_sort(context, data.data(), keys.size()));
  std::sort(keys.begin(), keys.end());
  const std::vector<double> got = data.to_host();
  require_equal(got, keys);
  REQUIRE(std::signbit(*std::find(got.begin(), got.end(), 0.0)));
}
