// Clang's NVVM builtins and LLVM's atomics, which reach the engine the way inline PTX does.
// expect: clean
#include "check.h"

__device__ int counter;
__device__ u32 wrapping;
__device__ float total;

__global__ void builtins() {
  const int lane = __nvvm_read_ptx_sreg_laneid();
  CHECK(__nvvm_read_ptx_sreg_ntid_x(), 64);
  CHECK(__nvvm_read_ptx_sreg_lanemask_lt(), (1u << lane) - 1);
  CHECK(__nvvm_reflect("__CUDA_ARCH"), 800);
  CHECK(__nvvm_shfl_sync_down_f32(~0u, lane, 1, 31), lane == 31 ? 31 : lane + 1);
  CHECK(__nvvm_vote_ballot_sync(~0u, lane < 3), 7);
  CHECK(__nvvm_redux_sync_umax(lane, ~0u), 31);
  CHECK(__nvvm_isspacep_global(&counter), 1);
  CHECK(__nvvm_prmt(0x03020100, 0x07060504, 0x1357), 0x01030507);
  CHECK(__nvvm_f2i_rm(-0.5f), -1);
  CHECK(__nvvm_d2i_hi(1.0), 0x3ff00000);
  CHECK(__float_as_uint(__nvvm_add_rp_f(1.0f, 1e-20f)), 0x3f800001);

  __nvvm_atom_cta_add_gen_i(&counter, 3);
  __atomic_fetch_sub(&counter, 1, __ATOMIC_RELAXED);
  __nvvm_atom_inc_gen_ui(&wrapping, 9);
  __nvvm_atom_add_gen_f(&total, 0.5f);
  __nvvm_membar_gl();
  CHECK(__nvvm_bar0_popc(lane == 0), 2);
  CHECK(__atomic_load_n(&counter, __ATOMIC_ACQUIRE), 128);
  CHECK(__nvvm_atom_cas_gen_i(&counter, 0, 1), 128);
  CHECK(wrapping, 4);
  CHECK(total, 32);
}

int main() {
  builtins<<<1, 64>>>();
  return report();
}
