// Each way in which a kernel can miss mapped memory. A reset forgets the fault, and leaves the mappings.
// expect: out-of-bounds use-after-free invalid-pointer
// flags: --devices 2
// says: which has no memory that is mapped and has access
// says: mapped as read-only
// says: which is on another device
// seeds: 1
#include "virtual_memory.h"

#ifdef FIXED
constexpr bool is_fixed = true;
#else
constexpr bool is_fixed = false;
#endif

__global__ void without_access(int* p) { *p = 1; }        // <- here
__global__ void past_the_end(int* p) { p[page_words] = 1; }  // <- here
__global__ void read_only(int* p) { *p = 1; }             // <- here
__global__ void after_unmap(int* p) { *p = 1; }           // <- here
__global__ void from_other_device(int* p) { *p = 1; }     // <- here

void settle() {
  EXPECT((cudaDeviceSynchronize() == cudaSuccess) == is_fixed);
  cudaDeviceReset();
}

int main() {
  int *first = reserve(4 * page), *second = first + page_words;
  map(first);
  if (is_fixed) allow(first);
  without_access<<<1, 1>>>(first);
  settle();

  allow(first);
  map(second);
  if (is_fixed) allow(second);
  past_the_end<<<1, 1>>>(first);
  settle();

  if (!is_fixed) allow(second, CU_MEM_ACCESS_FLAGS_PROT_READ);
  read_only<<<1, 1>>>(second);
  settle();

  allow(second);
  after_unmap<<<1, 1>>>(second);
  if (is_fixed) cudaDeviceSynchronize();
  unmap(second);
  settle();

  if (is_fixed) allow(first, CU_MEM_ACCESS_FLAGS_PROT_READWRITE, 1);
  cudaSetDevice(1);
  from_other_device<<<1, 1>>>(first);
  settle();
  unmap(first);
  return finish();
}
