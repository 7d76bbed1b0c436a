// Ordinary stores fill the tile that a tensor copy then reads, with a barrier but no proxy fence between.
// expect: data-race
// says: put fence.proxy.async.shared::cta after
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "../../hopper/product.cuh"
#include "../gallery.cuh"

using namespace kernels::hopper;

struct Parts : Steps {
  __device__ static void store(const CUtensorMap& c, const Sums& sums, __half (&rows)[64][kTile]) {
    gather(sums, rows);
#ifdef FIXED
    fence_for_async_proxy();
#endif
    sync_warpgroup();
    send(c, rows);
  }
};

int main() { return conclude(multiplies_right<Parts>(256, 128, 448)); }
