// An assertion that fails in many threads is one finding.
// expect: assertion
// says: threadIdx.x < 3
#include <cassert>

__global__ void insist() { assert(threadIdx.x < 3); }  // <- here

int main() {
  insist<<<16, 64>>>();
  return cudaDeviceSynchronize() != cudaErrorAssert;
}
