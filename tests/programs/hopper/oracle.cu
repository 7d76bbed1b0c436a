// Random programs of clusters, phases, bulk copies and wgmma, each with one race or none by a plain model.
// expect: clean
// flags: -gencode=arch=compute_90a,code=sm_90a -std=c++17
#include <warpsan/testing.h>

#include "hopper.cuh"
#include "oracle.h"

using namespace oracle;

struct Slot {
  alignas(1024) int words[512];
};

__device__ unsigned in_block(const void* pointer, unsigned rank) {
  return shared_address(cg::this_cluster().map_shared_rank(pointer, rank));
}

__device__ void multiply(const Slot& slot) {
  const std::uint64_t rows = (shared_address(&slot) & 0x3ffff) >> 4 | 8ULL << 16 | 16ULL << 32;
  float unused[4];
  sync_warpgroup();
  fence_products();
  asm volatile("wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {%0, %1, %2, %3}, %4, %4, 0, 1, 1, 0, 0;"
               : "=f"(unused[0]), "=f"(unused[1]), "=f"(unused[2]), "=f"(unused[3]) : "l"(rows) : "memory");
  commit_products();
}

__device__ void take_alone(const Step& step, Slot* slots, Barrier* barriers, int* own_words) {
  int* word = cg::this_cluster().map_shared_rank(slots[step.slot].words, step.block);
  const unsigned barrier = in_block(&barriers[step.barrier], step.block);
  if (step.op == Op::read) *own_words = *word;
  if (step.op == Op::write) *word = static_cast<int>(reinterpret_cast<std::uintptr_t>(own_words));
  if (step.op == Op::proxy_fence) asm volatile("fence.proxy.async;" ::: "memory");
  if (step.op == Op::arrive || step.op == Op::load)
    asm volatile("mbarrier.arrive.expect_tx.release.cluster.shared::cluster.b64 _, [%0], %1;" ::"r"(barrier), "r"(step.op == Op::load ? 16 : 0) : "memory");
  if (step.op == Op::load)
    asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], 16, [%2];" ::"r"(shared_address(word)), "l"(own_words), "r"(barrier) : "memory");
  for (unsigned is_complete = 0; step.op == Op::wait && is_complete == 0;)
    asm volatile("{ .reg .pred p; mbarrier.try_wait.parity.acquire.cluster.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
                 : "=r"(is_complete) : "r"(shared_address(&barriers[step.barrier])), "r"(step.count % 2) : "memory");
  if (step.op == Op::store) {
    STORE(own_words, slots[step.slot].words, 16);
    commit_stores();
  }
  if (step.op == Op::await_stores && step.count == 0) asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  if (step.op == Op::await_stores && step.count == 1) asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
}

// An actor is the first thread of a warpgroup. Each step has four words of global memory to itself.
__global__ void __cluster_dims__(kBlocks) interpret(const Step* steps, int count, int* words) {
  __shared__ Slot slots[kSlots];
  __shared__ Barrier barriers[kBarriers];
  for (int i = threadIdx.x; i < kSlots * 512; i += blockDim.x) slots[i / 512].words[i % 512] = 0;
  if (threadIdx.x < kBarriers) barriers[threadIdx.x].init(1);
  fence_for_async_proxy();
  cg::this_cluster().sync();
  for (int n = 0; n < count; ++n) {
    const Step step = steps[n];
    if (step.op == Op::sync_cluster) cg::this_cluster().sync();
    if (step.op == Op::sync_block && step.actor / kGroups == blockIdx.x) __syncthreads();
    if (step.actor != blockIdx.x * kGroups + threadIdx.x / 128) continue;
    if (step.op == Op::product) multiply(slots[step.slot]);
    if (step.op == Op::await_products && step.count == 0) asm volatile("wgmma.wait_group.sync.aligned 0;" ::: "memory");
    if (step.op == Op::await_products && step.count == 1) asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
    if (threadIdx.x % 128 == 0) take_alone(step, slots, barriers, words + 4 * n);
  }
}

int main() {
  Step* steps;
  int* words;
  cudaMalloc(&steps, kMostSteps * sizeof(Step));
  cudaMalloc(&words, kMostSteps * 16);
  cudaMemset(words, 0, kMostSteps * 16);
  int racy = 0;
  for (unsigned seed = 0; seed < 120; ++seed) {
    const Program program = generate(seed);
    cudaMemcpy(steps, program.steps.data(), program.steps.size() * sizeof(Step), cudaMemcpyHostToDevice);
    const auto launch = [&] { interpret<<<kBlocks, kGroups * 128>>>(steps, static_cast<int>(program.steps.size()), words); };
    const auto verdict = program.has_race ? warpsan::testing::check_finding("data-race", launch) : warpsan::testing::check_clean(launch);
    racy += program.has_race;
    if (verdict) continue;
    std::printf("seed %u: %s\n", seed, verdict.text.c_str());
    for (const Step& step : program.steps)
      std::printf("op %d, actor %u, block %u, slot %u, barrier %u, count %u\n", static_cast<int>(step.op), step.actor, step.block, step.slot, step.barrier, step.count);
    return 1;
  }
  std::puts(racy > 30 && racy <= 60 ? "ok" : "the programs are not mixed");
}
