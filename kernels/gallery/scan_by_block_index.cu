// Each block waits for the one with the next lower index, which nothing promises to have started.
// expect: dispatch-order
#include "gallery.cuh"

// The shared memory stands for a real kernel's tile. With it, no GPU holds all blocks at once.
constexpr int kBlocks = 1024, kTile = 4, kSharedBytes = 48'000;

// A block is one thread here. The values are positive, so a sum of 0 is one that is not known yet.
__global__ void scan(int* values, volatile int* sums, unsigned* tickets) {
#ifdef FIXED
  const unsigned turn = atomicAdd(tickets, 1);
#else
  const unsigned turn = blockIdx.x;
#endif
  int sum = 0;
  while (turn > 0 && sum == 0) sum = sums[turn - 1];  // <- here
  for (unsigned i = turn * kTile; i < (turn + 1) * kTile; ++i) values[i] = sum += values[i];
  sums[turn] = sum;
}

int main() {
  constexpr int kCount = kBlocks * kTile;
  int* values = managed<int>(kCount);
  for (int i = 0; i < kCount; ++i) values[i] = 1;

  scan<<<kBlocks, 1, kSharedBytes>>>(values, managed<int>(kBlocks), managed<unsigned>(1));
  cudaDeviceSynchronize();

  bool is_right = true;
  for (int i = 0; i < kCount; ++i) is_right &= values[i] == i + 1;
  return conclude(is_right);
}
