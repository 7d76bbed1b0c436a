// With per-thread default streams, stream 0 no longer waits for other blocking streams.
// expect: stream-race
// flags: --default-stream per-thread
// says: per-thread default stream 1
// seeds: 1
#include "../api/check.h"

__global__ void increment(int* value) { ++*value; }  // <- here

int main() {
  int* value = managed<int>(1);
  increment<<<1, 1, 0, new_stream(cudaStreamDefault)>>>(value);
  increment<<<1, 1>>>(value);
  return report();
}
