#include "../library/scan.cuh"
#include "support.cuh"

namespace {

// x -> scale * x + offset. Composing these does not commute, and one does not fit beside a flag.
struct Affine {
  bool operator==(const Affine& other) const { return scale == other.scale && offset == other.offset; }
  unsigned scale, offset;
};

struct Compose {
  __host__ __device__ Affine operator()(const Affine& first, const Affine& then) const {
    return {first.scale * then.scale, first.offset * then.scale + then.offset};
  }
};

std::vector<unsigned> summed_in_place(Context& context, const std::vector<unsigned>& values,
                                      std::size_t skipped) {
  const DeviceArray<unsigned> data(values);
  kernels::exclusive_scan(context, data.data() + skipped, data.data() + skipped, values.size() - skipped);
  return data.to_host();
}

}  // namespace

TEST_CASE("scan sums in place at any alignment") {
  for (const std::size_t skipped : {0, 1})
    for_each_size({0, 1, 33, 8191, 8192, 8193}, 100'003, [=](Context& context, std::size_t count) {
      const auto values = generate<unsigned>(count + skipped, random_bits);
      std::vector<unsigned> want = values;
      std::exclusive_scan(values.begin() + skipped, values.end(), want.begin() + skipped, 0U);
      require_equal(summed_in_place(context, values, skipped), want);
    });
}

TEST_CASE("scan keeps the order of operands") {
  for_each_size({0, 1, 4095, 4097}, 150'001, [](Context& context, std::size_t count) {
    const auto maps = generate<Affine>(count, [](std::size_t i) {
      return Affine{static_cast<unsigned>(random_bits(i)) | 1, static_cast<unsigned>(random_bits(i) >> 32)};
    });
    std::vector<Affine> want(count);
    std::partial_sum(maps.begin(), maps.end(), want.begin(), Compose{});
    const DeviceArray<Affine> in(maps), out(count);
    kernels::inclusive_scan(context, in.data(), out.data(), count, Affine{1, 0}, Compose{});
    require_equal(out.to_host(), want);
  });
}

// Small tiles, so that the closely interleaved schedules make blocks look back past 32 others.
TEST_CASE("scan does not depend on the order of blocks") {
  const auto values = generate<unsigned>(20'000, random_bits);
  std::vector<unsigned> want(values.size());
  std::partial_sum(values.begin(), values.end(), want.begin());
  const kernels::detail::ScanPlan<unsigned, kernels::detail::ScanShape<unsigned, 32, 1>> plan(values.size());
  Context context;
  WARPSAN_REQUIRE_CLEAN_UNDER(8, {
    const DeviceArray<unsigned> data(values);
    plan.run(nullptr, context.scratch(plan.scratch_bytes()), data.data(), data.data(), true, 0,
             kernels::Plus{});
    require_equal(data.to_host(), want);
  });
}
