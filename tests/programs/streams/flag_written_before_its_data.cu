// The kernel has its fence, but writes one more result after the flag that tells the host that all is done.
// expect: stream-race
// says: is not followed by a fence and the flag's write
#include <cstdio>

__global__ void produce(int* results, volatile int* done) {
  results[0] = 1;
#ifdef FIXED
  results[1] = 2;
#endif
  __threadfence_system();
  *done = 1;
#ifndef FIXED
  results[1] = 2;  // <- here
#endif
}

int main() {
  int *results, *done;
  cudaMallocHost(&results, 2 * sizeof(int));
  cudaMallocHost(&done, sizeof(int));
  *done = 0;
  produce<<<1, 1>>>(results, done);
  while (*static_cast<volatile int*>(done) == 0) continue;
  const int sum = results[0] + results[1];  // <- here
  cudaDeviceSynchronize();
  std::puts(sum == 3 ? "ok" : "wrong");
}
