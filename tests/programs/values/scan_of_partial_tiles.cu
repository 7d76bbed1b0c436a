// CUB computes with the unwritten rest of its last tile and of its look-back, and drops the results.
// expect: clean
// seeds: 1
#include <thrust/device_vector.h>
#include <thrust/scan.h>

#include "../expect.h"

int main() {
  for (const int count : {5, 3001, 70001}) {
    thrust::device_vector<long long> values(count, 2);
    thrust::exclusive_scan(values.begin(), values.end(), values.begin());
    EXPECT(values.back() == 2 * (count - 1));
  }
  return finish();
}
