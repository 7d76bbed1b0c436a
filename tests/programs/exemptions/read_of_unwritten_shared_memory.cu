// CUB's exchange reads all of its storage, though only the first half was filled. The user's array is filled in
// the same way, and reading all of that is a mistake.
// expect: uninitialized-load
// flags: --checks uninitialized-load,no-uninitialized-read
#include <cub/block/block_exchange.cuh>

#include "../expect.h"

constexpr int threads = 32;

__global__ void keep_odd_threads(int* output) {
  using Exchange = cub::BlockExchange<int, threads, 1>;
  __shared__ Exchange::TempStorage storage;
  __shared__ int own[threads];
  const int me = threadIdx.x;
  int item[1] = {me};
  int rank[1] = {me % 2 == 1 ? me / 2 : -1};

  if (rank[0] >= 0) own[rank[0]] = me;
  Exchange(storage).ScatterToStripedGuarded(item, rank);
  __syncthreads();
  if (me < threads / 2) EXPECT(item[0] == 2 * me + 1);
#ifdef FIXED
  if (me >= threads / 2) return;
#endif
  output[me] = own[me];  // <- here
}

int main() {
  int* output;
  cudaMalloc(&output, threads * sizeof(int));
  keep_odd_threads<<<1, threads>>>(output);
  return finish();
}
