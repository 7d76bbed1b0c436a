// Thrust's containers, sorts, scans and reductions are right and get no finding.
// expect: clean
// flags: --extended-lambda
#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/extrema.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <algorithm>
#include <numeric>
#include <vector>

#include "../expect.h"

struct Descending {
  __host__ __device__ bool operator()(int a, int b) const { return a > b; }
};

static std::vector<int> on_host(const thrust::device_vector<int>& values) {
  std::vector<int> copy(values.size());
  thrust::copy(values.begin(), values.end(), copy.begin());
  return copy;
}

int main(int argc, char** argv) {
  const int count = argc > 1 ? atoi(argv[1]) : 20011;
  std::vector<int> input(count), expected(count);
  for (int i = 0; i < count; ++i) input[i] = static_cast<int>(i * 2654435761U % 2001) - 1000;
  thrust::device_vector<int> values(input.begin(), input.end()), output(count);

  EXPECT(thrust::reduce(values.begin(), values.end()) == std::accumulate(input.begin(), input.end(), 0));

  EXPECT(*thrust::max_element(values.begin(), values.end()) == *std::max_element(input.begin(), input.end()));

  thrust::inclusive_scan(values.begin(), values.end(), output.begin());
  std::partial_sum(input.begin(), input.end(), expected.begin());
  EXPECT(on_host(output) == expected);

  const auto positive = [] __host__ __device__(int value) { return value > 0; };
  output = values;
  expected = input;
  output.erase(thrust::remove_if(output.begin(), output.end(), positive), output.end());
  expected.erase(std::remove_if(expected.begin(), expected.end(), positive), expected.end());
  EXPECT(on_host(output) == expected);

  thrust::device_vector<int> order(count);
  thrust::sequence(order.begin(), order.end());
  thrust::stable_sort_by_key(values.begin(), values.end(), order.begin());
  expected.resize(count);
  std::iota(expected.begin(), expected.end(), 0);
  std::stable_sort(expected.begin(), expected.end(), [&](int a, int b) { return input[a] < input[b]; });
  EXPECT(on_host(order) == expected);

  thrust::sort(values.begin(), values.end(), Descending());
  std::sort(input.begin(), input.end(), Descending());
  EXPECT(on_host(values) == input);
  return finish();
}
