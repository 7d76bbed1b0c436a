#include "workspace.h"

using namespace warpsan;

TEST_CASE_METHOD(Workspace, "kernels with retry loops, waits and exits are compiled for whole warps") {
  write("kernels.cu", R"cuda(#include <cooperative_groups.h>
__global__ void retry(int* p) { for (int seen = *p, old; (old = atomicCAS(p, seen, seen * 3)) != seen;) seen = old; }
__global__ void steps(int* p) { p[threadIdx.x] = 1; cooperative_groups::this_grid().sync(); }
__global__ void active(int* p) { if (p[threadIdx.x] > 0) p[threadIdx.x] = __popc(__activemask()); }
__global__ void leave(int* p) { if (threadIdx.x % 3 == 0) asm("exit;"); p[threadIdx.x] = 1; }
__global__ void named() { asm volatile("bar.sync 1, 64;"); }
int main() {
  int* p;
  cudaMallocManaged(&p, 64 * sizeof *p);
  cudaMemset(p, 0, 64 * sizeof *p);
  leave<<<1, 64>>>(p);
  cudaDeviceSynchronize();
  for (int n = 0; n < 64; ++n) if (p[n] != (n % 3 != 0)) return 1;
})cuda");
  const Reply reply = shell("WARPSAN_EXPLAIN_ENGINES=1 warpsan run --strict kernels.cu");
  CHECK(reply.status == 0);
  CHECK_THAT(reply.err, ContainsSubstring("it has named barriers"));
  CHECK(std::ranges::count(reply.err, '\n') == 1);
}
