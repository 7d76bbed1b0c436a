// A functor that Thrust calls reads one element past its array.
// expect: out-of-bounds
#include <thrust/execution_policy.h>
#include <thrust/for_each.h>
#include <thrust/iterator/counting_iterator.h>

#include "../expect.h"

constexpr int count = 100;

struct Difference {
  const int* input;
  int* output;
  __device__ void operator()(int at) const {
#ifdef FIXED
    if (at + 1 == count) return;
#endif
    output[at] = input[at + 1] - input[at];  // <- here
  }
};

int main() {
  int *input, *output;
  cudaMalloc(&input, count * sizeof(int));
  cudaMalloc(&output, count * sizeof(int));
  cudaMemset(input, 0, count * sizeof(int));
  try {
    thrust::for_each_n(thrust::device, thrust::counting_iterator<int>(0), count, Difference{input, output});
  } catch (const std::runtime_error& error) {
    puts(error.what());
  }
  return finish();
}
