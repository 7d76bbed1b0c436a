// A block may exit while the other one of its cluster still arrives at its barriers.
// expect: use-after-free
// says: synchronise the cluster before its blocks exit
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "../../hopper/product.cuh"
#include "../gallery.cuh"

using namespace kernels::hopper;

struct Parts : Steps {
  __device__ static void finish() {
#ifdef FIXED
    meet_cluster();
#endif
  }
};

int main() { return conclude(multiplies_right<Parts>(256, 128, 448)); }
