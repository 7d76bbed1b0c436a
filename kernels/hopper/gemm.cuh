// C = A * B^T in half precision, as a Hopper pipeline. All three are row by row, and their rows are multiples
// of 8 long.
//
// A block computes 128x128 of C. One thread, the *producer*, copies 64 columns of A and B at a time into a
// ring of *stages*. Two warpgroups, the *consumers*, multiply them. Each stage has two mbarriers: `full`
// completes when its bytes have arrived, and `empty` when all consumers have finished with it.
//
// The two blocks of a cluster need the same rows of B, so each copies half of them to both.
#pragma once

#include "../library/context.cuh"
#include "instructions.cuh"

namespace kernels::hopper {

constexpr int kTile = 128, kDepth = 64, kStages = 3, kBlocks = 2, kConsumers = 2, kGroup = 128;

struct Stage {
  __half a[kTile][kDepth], b[kTile][kDepth];
};

struct alignas(1024) Storage {
  Stage stages[kStages];
  __half c[kConsumers][kTile / kConsumers][kTile];
  Barrier full[kStages], empty[kStages];
};

struct Problem {
  CUtensorMap a, b, c;
  int steps;
};

// The parts of the kernel. Each program of the gallery replaces one.
struct Steps {
  __device__ static void produce(Storage& shared, const Problem& problem) {
    const int rank = blockIdx.x % kBlocks, half = rank * kTile / kBlocks;
    for (int step = 0; step < problem.steps; ++step) {
      const int stage = step % kStages;
      shared.empty[stage].wait_for_phase(step / kStages - 1);
      shared.full[stage].arrive_expecting(sizeof(Stage));
      load_box(shared.stages[stage].a, problem.a, step * kDepth, blockIdx.x * kTile, shared.full[stage],
               1 << rank);
      load_box(shared.stages[stage].b[half], problem.b, step * kDepth, blockIdx.y * kTile + half,
               shared.full[stage], 3);
    }
  }

  __device__ static void start_products(Sums& sums, const Stage& stage) {
    fence_products();
#pragma unroll
    for (int k = 0; k < kDepth; k += 16)
      start_product(sums, &stage.a[threadIdx.x / kGroup * 64][k], &stage.b[0][k]);
    commit_products();
  }

  // Both producers write to the stage.
  __device__ static void hand_back(Storage& shared, int step) {
    if (threadIdx.x % kGroup < kBlocks) shared.empty[step % kStages].arrive_in(threadIdx.x % kGroup);
  }

  __device__ static void consume(Storage& shared, int steps, Sums& sums) {
    for (int step = 0; step < steps; ++step) {
      shared.full[step % kStages].wait_for_phase(step / kStages);
      start_products(sums, shared.stages[step % kStages]);
      wait_for_products<1>(sums);  // Those of the step before.
      if (step > 0) hand_back(shared, step - 1);
    }
    wait_for_products<0>(sums);
  }

  __device__ static void gather(const Sums& sums, __half (&rows)[64][kTile]) {
    const int row = threadIdx.x % kGroup / 32 * 16 + threadIdx.x % 32 / 4, column = threadIdx.x % 4 * 2;
#pragma unroll
    for (int n = 0; n < 64; n += 2)
      *reinterpret_cast<__half2*>(&rows[row + n % 4 * 4][n / 4 * 8 + column]) =
          __floats2half2_rn(sums.values[n], sums.values[n + 1]);
  }

  __device__ static void send(const CUtensorMap& c, const __half (&rows)[64][kTile]) {
    if (threadIdx.x % kGroup != 0) return;
    store_box(c, blockIdx.y * kTile, blockIdx.x * kTile + threadIdx.x / kGroup * 64, rows);
    commit_stores();
    wait_until_stores_have_read();
  }

  __device__ static void store(const CUtensorMap& c, const Sums& sums, __half (&rows)[64][kTile]) {
    gather(sums, rows);
    fence_for_async_proxy();
    sync_warpgroup();
    send(c, rows);
  }

  // The other block may still arrive at this one's barriers.
  __device__ static void finish() { meet_cluster(); }
};

template <class Parts>
__global__ void __cluster_dims__(kBlocks) __launch_bounds__(kConsumers* kGroup + 32)
    multiply(const __grid_constant__ Problem problem) {
  extern __shared__ Storage storage[];
  Storage& shared = storage[0];
  if (threadIdx.x == 0) {
    for (int stage = 0; stage < kStages; ++stage) {
      shared.full[stage].init(1);
      shared.empty[stage].init(kBlocks * kConsumers);
    }
    fence_barrier_inits();
  }
  meet_cluster();

  if (threadIdx.x < kConsumers * kGroup) {
    Sums sums{};
    Parts::consume(shared, problem.steps, sums);
    Parts::store(problem.c, sums, shared.c[threadIdx.x / kGroup]);
  } else if (threadIdx.x == kConsumers * kGroup) {
    Parts::produce(shared, problem);
  }
  Parts::finish();
}

// The driver's function is looked up, so that programs need not link the driver.
inline CUtensorMap map_of(const __half* matrix, int rows, int columns, unsigned box_rows,
                          unsigned box_columns, CUtensorMapSwizzle swizzle) {
  void* encode = nullptr;
  check(cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &encode, 12000, cudaEnableDefault));
  const cuuint64_t sizes[] = {static_cast<cuuint64_t>(columns), static_cast<cuuint64_t>(rows)},
                   stride = columns * sizeof(__half);
  const cuuint32_t box[] = {box_columns, box_rows}, steps[] = {1, 1};
  CUtensorMap map;
  if (reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(encode)(
          &map, CU_TENSOR_MAP_DATA_TYPE_FLOAT16, 2, const_cast<__half*>(matrix), sizes, &stride, box, steps,
          CU_TENSOR_MAP_INTERLEAVE_NONE, swizzle, CU_TENSOR_MAP_L2_PROMOTION_L2_128B,
          CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE) != CUDA_SUCCESS)
    throw std::invalid_argument(
        "a matrix must not be empty, and its rows must start at multiples of 16 bytes");
  return map;
}

// A is m by k, B is n by k, and C is m by n.
template <class Parts = Steps>
void gemm(const __half* a, const __half* b, __half* c, int m, int n, int k, cudaStream_t stream = nullptr) {
  const Problem problem{map_of(a, m, k, kTile, kDepth, CU_TENSOR_MAP_SWIZZLE_128B),
                        map_of(b, n, k, kTile / kBlocks, kDepth, CU_TENSOR_MAP_SWIZZLE_128B),
                        map_of(c, m, n, 64, kTile, CU_TENSOR_MAP_SWIZZLE_NONE),
                        static_cast<int>(divide_up(k, kDepth))};
  check(cudaFuncSetAttribute(multiply<Parts>, cudaFuncAttributeMaxDynamicSharedMemorySize, sizeof(Storage)));
  const dim3 grid(divide_up(m, kTile * kBlocks) * kBlocks, divide_up(n, kTile));
  multiply<Parts><<<grid, kConsumers * kGroup + 32, sizeof(Storage), stream>>>(problem);
  check(cudaGetLastError());
}

}  // namespace kernels::hopper
