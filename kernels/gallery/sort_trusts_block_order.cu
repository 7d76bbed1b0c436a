// Blocks reserve their slots from shared counters, so a pass is stable only if they come in index order.
// expect: order-dependence
#include "gallery.cuh"

constexpr int kBlocks = 8, kTile = 32, kCount = kBlocks * kTile, kBits = 4, kDigits = 1 << kBits;

// Thread d looks after digit d. `counts` has a row for each block.
__global__ void count_digits(const int* keys, int shift, int* counts) {
  int count = 0;
  for (int i = 0; i < kTile; ++i) count += (keys[blockIdx.x * kTile + i] >> shift) % kDigits == threadIdx.x;
  counts[blockIdx.x * kDigits + threadIdx.x] = count;
}

__global__ void move_keys(const int* keys, int shift, const int* counts, int* taken, int* sorted) {
  const int digit = threadIdx.x;
  int slot = 0;
  for (int i = 0; i < kBlocks * kDigits; ++i) slot += i % kDigits < digit ? counts[i] : 0;
#ifdef FIXED
  for (unsigned block = 0; block < blockIdx.x; ++block) slot += counts[block * kDigits + digit];
#else
  slot += atomicAdd(&taken[digit], counts[blockIdx.x * kDigits + digit]);  // <- here
#endif
  for (unsigned i = blockIdx.x * kTile; i < (blockIdx.x + 1) * kTile; ++i)
    if ((keys[i] >> shift) % kDigits == digit) sorted[slot++] = keys[i];
}

int main() {
  int* keys[] = {managed<int>(kCount), managed<int>(kCount)};
  int* counts = managed<int>(kBlocks * kDigits);
  for (int i = 0; i < kCount; ++i) keys[0][i] = i * 77 % kCount;

  for (int pass = 0; pass < 2; ++pass) {
    count_digits<<<kBlocks, kDigits>>>(keys[pass], pass * kBits, counts);
    move_keys<<<kBlocks, kDigits>>>(keys[pass], pass * kBits, counts, managed<int>(kDigits), keys[1 - pass]);
  }
  cudaDeviceSynchronize();

  bool is_right = true;
  for (int i = 0; i < kCount; ++i) is_right &= keys[0][i] == i;
  return conclude(is_right);
}
