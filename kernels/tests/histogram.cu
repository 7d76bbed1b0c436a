#include "../library/histogram.cuh"
#include "support.cuh"

namespace {

using Histogram = void (*)(Context&, const unsigned char*, std::size_t, kernels::Total*);

// Counts all but the first `skipped` bytes, into totals that hold rubbish.
void require_histogram(Histogram histogram, Context& context, const std::vector<unsigned char>& bytes,
                       std::size_t skipped = 0) {
  std::vector<kernels::Total> want(kernels::kByteValues);
  for (std::size_t i = skipped; i < bytes.size(); ++i) ++want[bytes[i]];
  const DeviceArray<unsigned char> input(bytes);
  const DeviceArray<kernels::Total> totals(std::vector<kernels::Total>(want.size(), 99));
  histogram(context, input.data() + skipped, bytes.size() - skipped, totals.data());
  require_equal(totals.to_host(), want);
}

void test_histogram(Histogram histogram) {
  for_each_size({0, 1, 15, 255, 256, 257, 4099}, 200'003, [=](Context& context, std::size_t count) {
    require_histogram(histogram, context, generate<unsigned char>(count, random_bits));
  });
  Context context;
  for (const std::size_t count : {4, 20, 1000})
    WARPSAN_REQUIRE_CLEAN(
        require_histogram(histogram, context, generate<unsigned char>(count, random_bits), 3));
  WARPSAN_REQUIRE_CLEAN(require_histogram(histogram, context, std::vector<unsigned char>(70'000, 255)));
}

}  // namespace

TEST_CASE("histogram with global atomics") { test_histogram(kernels::histogram_global_atomics); }
TEST_CASE("histogram with shared bins") { test_histogram(kernels::histogram_shared_bins); }
TEST_CASE("histogram with private bins") { test_histogram(kernels::histogram_private_bins<>); }
TEST_CASE("histogram without atomics") { test_histogram(kernels::histogram_without_atomics); }

TEST_CASE("histogram without atomics adds blocks before its small bins wrap") {
  Context one_block(nullptr, 1);
  const std::vector<unsigned char> bytes(64 << 16, 6);
  WARPSAN_REQUIRE_CLEAN(require_histogram(kernels::histogram_without_atomics, one_block, bytes));
}
