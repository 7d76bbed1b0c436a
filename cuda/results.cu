// Prints a result of each kernel of the library. recorded/results.txt is what a GPU printed.
#include <cinttypes>
#include <cstdio>

#include "../kernels/library/histogram.cuh"
#include "../kernels/library/pipeline.cuh"
#include "../kernels/library/radix_sort.cuh"
#include "../kernels/library/reduce.cuh"
#include "../kernels/solver/bicgstab.h"
#include "../kernels/solver/csr.h"
#include "../kernels/tests/inputs.cuh"

namespace {

using namespace kernels;

constexpr std::size_t kCount = 50'021;

template <class T>
void print_hash(const char* name, const std::vector<T>& integers) {
  std::uint64_t hash = 0;
  for (const T integer : integers) hash = random_bits(hash + static_cast<std::uint64_t>(integer));
  std::printf("%s: hash %" PRIu64 "\n", name, hash);
}

template <class T>
void print_samples(const char* name, const std::vector<T>& numbers) {
  std::printf("%s:", name);
  for (std::size_t i = numbers.size(); i > 0; i /= 8) std::printf(" %.9e", numbers[i - 1]);
  std::printf("\n");
}

void histograms(Context& context) {
  const DeviceArray<unsigned char> bytes(generate<unsigned char>(kCount, random_bits));
  const DeviceArray<Total> totals(kByteValues);
  const std::pair<const char*, decltype(&histogram_shared_bins)> all[] = {
      {"histogram, global atomics", histogram_global_atomics},
      {"histogram, shared bins", histogram_shared_bins},
      {"histogram, private bins", histogram_private_bins<>},
      {"histogram, no atomics", histogram_without_atomics}};
  for (const auto& [name, histogram] : all) {
    histogram(context, bytes.data(), kCount, totals.data());
    print_hash(name, totals.to_host());
  }
}

template <class T, class Print>
void reductions_and_scan(Context& context, const std::vector<T>& values, Print print) {
  const DeviceArray<T> data(values), sum(1);
  reduce_two_kernels(context, data.data(), kCount, sum.data());
  print("sum, two kernels", sum.to_host());
  reduce_last_block(context, data.data(), kCount, sum.data());
  print("sum, last block", sum.to_host());
  reduce_shuffles(context, data.data(), kCount, sum.data());
  print("sum, shuffles", sum.to_host());
  inclusive_scan(context, data.data(), data.data(), kCount);
  print("scan", data.to_host());
}

template <int kBits>
void sort(Context& context, const char* name) {
  const DeviceArray<short> keys(generate<short>(kCount / 4, random_bits));
  const DeviceArray<int> indices(generate<int>(keys.size(), [](std::size_t i) { return i; }));
  radix_sort<kBits>(context, keys.data(), indices.data(), keys.size());
  print_hash(name, indices.to_host());
}

void queue_and_pipeline(Context& context) {
  const DeviceArray<unsigned> solutions(std::vector<unsigned>{0});
  const Board empty{};
  const std::size_t boards = run_work_queue(context, &empty, 1, 1000, PlaceQueens{7, solutions.data()});
  std::printf("queue: %zu boards, %u solutions\n", boards, solutions.to_host().front());

  std::vector<long long> squares(kCount);
  Pipeline<int, long long>(4096).run(generate<int>(kCount, random_bits).data(), squares.data(), kCount,
                                     SquareChunk{});
  print_hash("pipeline", squares);
}

template <class T, class Solve>
void solver(const char* name, Solve solve, int side, double tolerance) {
  const auto a = bicgstab::convection_diffusion<T>(side);
  const std::vector<T> b = a.times(generate<T>(a.n(), [](std::size_t i) { return 1 + random_fraction(i); }));
  std::vector<T> x(a.n());
  const bicgstab_status status = solve(a.n(), a.row_starts.data(), a.columns.data(), a.values.data(),
                                       b.data(), x.data(), tolerance, 500, nullptr);
  print_samples((std::string(name) + ", " + bicgstab_status_name(status)).c_str(), x);
}

}  // namespace

int main() try {
  Context context;
  histograms(context);
  reductions_and_scan(context, generate<unsigned>(kCount, random_bits), print_hash<unsigned>);
  reductions_and_scan(context, generate<float>(kCount, random_fraction), print_samples<float>);
  sort<8>(context, "sort, 8 bits");
  sort<16>(context, "sort, 16 bits");
  queue_and_pipeline(context);
  solver<double>("BiCGSTAB, double", bicgstab_csr_f64, 30, 1e-10);
  solver<float>("BiCGSTAB, float", bicgstab_csr_f32, 10, 2e-7);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
