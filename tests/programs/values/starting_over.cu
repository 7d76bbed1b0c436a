// A launch that meets an undefined value late runs again, and leaves each of its effects once.
// expect: clean
#include "verdicts.h"

constexpr int blocks = 64, threads = 128, count = blocks * threads;

__device__ int calls;

__global__ void update(int* values, char* bytes, const int* spare, int* unused) {
  const int i = blockIdx.x * threads + threadIdx.x;
  values[i] += i;
  bytes[i] += 2;
  if (atomicAdd(&calls, 1) == count - 1) {
    printf("last\n");
    *unused = *spare + 1;
  }
}

int main() {
  int *values = fresh<int>(count, count), *spare = fresh<int>(1), *unused = fresh<int>(1), total = 0;
  char* bytes = fresh<char>(count + 5, count);
  update<<<blocks, threads>>>(values, bytes, spare, unused);
  cudaMemcpyFromSymbol(&total, calls, sizeof total);
  EXPECT(total == count);
  const std::vector<int> got = fetch(values, count);
  for (int i = 0; i < count; ++i) EXPECT(got[i] == 1 + i);
  EXPECT(fetch(bytes, count) == std::vector<char>(count, 3));
  return finish();
}
