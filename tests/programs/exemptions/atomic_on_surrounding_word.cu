// libcu++ updates a byte through the word around it, which here reaches past the allocation and has unwritten
// bytes. The same trick in the user's code is out of bounds.
// expect: out-of-bounds
// needs: cccl3
#include <cstdint>
#include <cuda/atomic>

#include "../expect.h"

__global__ void set_bits(std::uint8_t* byte) {
  cuda::atomic_ref<std::uint8_t, cuda::thread_scope_device> bits(*byte);
  EXPECT(bits.fetch_or(1, cuda::memory_order_relaxed) == 0);
#ifndef FIXED
  const auto address = reinterpret_cast<std::uintptr_t>(byte);
  atomicOr(reinterpret_cast<unsigned*>(address & ~std::uintptr_t{3}), 2U << address % 4 * 8);  // <- here
#endif
}

int main() {
  std::uint8_t* bytes;
  cudaMalloc(&bytes, 2);
  cudaMemset(bytes + 1, 0, 1);
  set_bits<<<1, 1>>>(bytes + 1);
  return finish();
}
