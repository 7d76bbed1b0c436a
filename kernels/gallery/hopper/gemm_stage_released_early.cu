// The consumers hand a stage back while their wgmma may still be reading it.
// expect: data-race
// says: leaves the group of the wgmma
// flags: -gencode=arch=compute_90a,code=sm_90a
#include "../../hopper/product.cuh"
#include "../gallery.cuh"

using namespace kernels::hopper;

struct Parts : Steps {
  __device__ static void consume(Storage& shared, int steps, Sums& sums) {
    for (int step = 0; step < steps; ++step) {
      shared.full[step % kStages].wait_for_phase(step / kStages);
      start_products(sums, shared.stages[step % kStages]);
#ifdef FIXED
      wait_for_products<0>(sums);
#else
      wait_for_products<1>(sums);
#endif
      hand_back(shared, step);
    }
    wait_for_products<0>(sums);
  }
};

int main() { return conclude(multiplies_right<Parts>(256, 128, 448)); }
