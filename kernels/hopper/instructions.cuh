// The Hopper instructions that the GEMM uses, as functions. They need -gencode arch=compute_90a,code=sm_90a.
#pragma once

#include <cuda.h>
#include <cuda_fp16.h>

#include <cstdint>

namespace kernels::hopper {

__device__ inline unsigned shared_address(const void* pointer) {
  return static_cast<unsigned>(__cvta_generic_to_shared(pointer));
}

// An mbarrier. A phase is complete when all its arrivals and all its expected bytes have come.
struct Barrier {
  __device__ void init(unsigned arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(shared_address(this)), "r"(arrivals)
                 : "memory");
  }
  __device__ void arrive_expecting(unsigned bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(shared_address(this)),
                 "r"(bytes)
                 : "memory");
  }
  // At the barrier that has this one's place in a block of the cluster.
  __device__ void arrive_in(unsigned rank) {
    asm volatile(
        "{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, %1; mbarrier.arrive.shared::cluster.b64 _, [a]; }" ::
            "r"(shared_address(this)),
        "r"(rank)
        : "memory");
  }
  // Phase -1 counts as complete.
  __device__ void wait_for_phase(int phase) {
    for (unsigned is_complete = 0; is_complete == 0;)
      asm volatile(
          "{ .reg .pred p; mbarrier.try_wait.parity.shared::cta.b64 p, [%1], %2; selp.u32 %0, 1, 0, p; }"
          : "=r"(is_complete)
          : "r"(shared_address(this)), "r"(phase & 1)
          : "memory");
  }

  std::uint64_t state;
};

// Copies the box at (x, y) to the same place in each of the `blocks` of the cluster, a bit for each.
__device__ inline void load_box(void* target, const CUtensorMap& map, int x, int y, Barrier& barrier,
                                std::uint16_t blocks) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster [%0], "
      "[%1, {%2, %3}], [%4], %5;" ::"r"(shared_address(target)),
      "l"(&map), "r"(x), "r"(y), "r"(shared_address(&barrier)), "h"(blocks)
      : "memory");
}

__device__ inline void store_box(const CUtensorMap& map, int x, int y, const void* source) {
  asm volatile("cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%0, {%1, %2}], [%3];" ::"l"(&map),
               "r"(x), "r"(y), "r"(shared_address(source))
               : "memory");
}

__device__ inline void commit_stores() { asm volatile("cp.async.bulk.commit_group;" ::: "memory"); }
__device__ inline void wait_until_stores_have_read() {
  asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
}
__device__ inline void fence_for_async_proxy() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}
__device__ inline void fence_barrier_inits() {
  asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
}
__device__ inline void meet_cluster() {
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::: "memory");
}
__device__ inline void sync_warpgroup() {
  asm volatile("bar.sync %0, 128;" ::"r"(1 + threadIdx.x / 128) : "memory");
}

__device__ inline void fence_products() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
__device__ inline void commit_products() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }

// One thread's part of a 64x128 matrix.
struct Sums {
  float values[64];
};

template <int kPending>
__device__ void wait_for_products(Sums& sums) {
  asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(kPending) : "memory");
  // Keeps the compiler from using them earlier.
#pragma unroll
  for (float& value : sums.values) asm volatile("" : "+f"(value)::"memory");
}

// Adds the product of 64x16 and 128x16 halves, whose rows have 128 bytes and are swizzled.
__device__ inline void start_product(Sums& sums, const __half* a, const __half* b) {
  const auto describe = [](const __half* rows) {
    return (shared_address(rows) & 0x3ffff) >> 4 | 1ULL << 16 | 64ULL << 32 | 1ULL << 62;
  };
#define KERNELS_4(n) \
  "+f"(sums.values[n]), "+f"(sums.values[n + 1]), "+f"(sums.values[n + 2]), "+f"(sums.values[n + 3])
#define KERNELS_16(n) KERNELS_4(n), KERNELS_4(n + 4), KERNELS_4(n + 8), KERNELS_4(n + 12)
  asm volatile(
      "wgmma.mma_async.sync.aligned.m64n128k16.f32.f16.f16 {"
      "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, %16, %17, %18, %19, %20, %21, "
      "%22, %23, %24, %25, %26, %27, %28, %29, %30, %31, %32, %33, %34, %35, %36, %37, %38, %39, %40, %41, "
      "%42, %43, %44, %45, %46, %47, %48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, "
      "%62, %63}, %64, %65, 1, 1, 1, 0, 0;"
      : KERNELS_16(0), KERNELS_16(16), KERNELS_16(32), KERNELS_16(48)
      : "l"(describe(a)), "l"(describe(b))
      : "memory");
#undef KERNELS_16
#undef KERNELS_4
}

}  // namespace kernels::hopper
