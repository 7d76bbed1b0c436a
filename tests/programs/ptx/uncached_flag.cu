// `.cg` skips a cache but does not make an access strong, so a flag in the user's code races. CUB's own use of
// `.cg` for flags gets no finding.
// expect: data-race
// env: WARPSAN_CCCL=system
#include <iterator>
#include <cub/thread/thread_load.cuh>
#include <cub/thread/thread_store.cuh>
#include <cstdio>

__device__ unsigned flag, seen;

__global__ void pass_flag() {
#ifdef FIXED
  if (blockIdx.x == 0) cub::ThreadStore<cub::STORE_CG>(&flag, 1u);
  if (blockIdx.x == 1) seen = cub::ThreadLoad<cub::LOAD_CG>(&flag);
#else
  if (blockIdx.x == 0) asm volatile("st.cg.u32 [%0], 1;" ::"l"(&flag) : "memory");                  // <- here
  if (blockIdx.x == 1) asm volatile("ld.cg.u32 %0, [%1];" : "=r"(seen) : "l"(&flag) : "memory");  // <- here
#endif
}

int main() {
  pass_flag<<<2, 1>>>();
  if (cudaDeviceSynchronize() == cudaSuccess) puts("ok");
}
