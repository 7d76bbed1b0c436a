#include "../library/reduce.cuh"

#include <cmath>

#include "support.cuh"

namespace {

// Twelve bytes, which neither a pack nor a single shuffle holds.
struct Range {
  Range() = default;
  __host__ __device__ explicit Range(short value) : least(value), most(value), count(1) {}
  int least = 1 << 20, most = -(1 << 20), count = 0;
};

struct JoinRanges {
  __host__ __device__ Range operator()(Range a, const Range& b) const {
    a.least = kernels::Min{}(a.least, b.least);
    a.most = kernels::Max{}(a.most, b.most);
    a.count += b.count;
    return a;
  }
};

// Each takes the arguments of a reduction. A tree also works for a block that is no power of two.
constexpr auto two_kernels = [](auto&... arguments) { kernels::reduce_two_kernels<100>(arguments...); };
constexpr auto last_block = [](auto&... arguments) { kernels::reduce_last_block<256>(arguments...); };
constexpr auto shuffles = [](auto&... arguments) { kernels::reduce_shuffles<96>(arguments...); };

template <class Reduce, class In, class Out, class Op>
Out reduced(Reduce reduce, Context& context, const std::vector<In>& values, Out identity, Op op,
            std::size_t skipped = 0) {
  const DeviceArray<In> input(values);
  const DeviceArray<Out> output(1);
  const In* data = input.data() + skipped;
  const std::size_t count = values.size() - skipped;
  Out* result = output.data();
  reduce(context, data, count, result, identity, op);
  return output.to_host().front();
}

template <class Reduce>
void test_reduction(Reduce reduce) {
  for_each_size({0, 1, 31, 255, 257, 4097}, 100'003, [=](Context& context, std::size_t count) {
    const auto shorts = generate<short>(count + 1, random_bits);
    Range want;
    for (std::size_t i = 1; i <= count; ++i) want = JoinRanges{}(want, Range(shorts[i]));
    const Range got = reduced(reduce, context, shorts, Range{}, JoinRanges{}, 1);
    REQUIRE(got.least == want.least);
    REQUIRE(got.most == want.most);
    REQUIRE(got.count == want.count);

    // These fractions have 24 bits, so doubles add them exactly.
    const auto floats = generate<float>(count, random_fraction);
    REQUIRE(reduced(reduce, context, floats, 0.0, kernels::Plus{}) ==
            std::accumulate(floats.begin(), floats.end(), 0.0));
  });

  Context context;
  const auto wide = generate<float>(20'000, [](std::size_t i) { return std::exp(60 * random_fraction(i)); });
  WARPSAN_REQUIRE_SAME_RESULT(6, reduced(reduce, context, wide, 0.0, kernels::Plus{}));
}

}  // namespace

TEST_CASE("reduction in two kernels") { test_reduction(two_kernels); }
TEST_CASE("reduction by the last block") { test_reduction(last_block); }
TEST_CASE("reduction with shuffles") { test_reduction(shuffles); }
