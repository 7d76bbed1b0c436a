// What the small programs of this folder share.
#pragma once

#include <cooperative_groups.h>

#include <cstdio>

#include "../../../kernels/hopper/instructions.cuh"

using namespace kernels::hopper;
namespace cg = cooperative_groups;

#ifdef FIXED
constexpr bool kFixed = true;
#else
constexpr bool kFixed = false;
#endif

// The statement stands at the caller's line.
#define LOAD(target, source, bytes, barrier)                                                              \
  asm volatile("cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %2, [%3];" \
               ::"r"(shared_address(target)), "l"(source), "r"(bytes), "r"(shared_address(&barrier)) : "memory")
#define STORE(target, source, bytes) \
  asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;" ::"l"(target), "r"(shared_address(source)), "r"(bytes) : "memory")

// Gives the kernel 1,024 zeroed words.
inline int run(void (*kernel)(int*), int blocks, int threads) {
  int* words;
  cudaMalloc(&words, 4096);
  cudaMemset(words, 0, 4096);
  kernel<<<blocks, threads>>>(words);
  std::puts(cudaDeviceSynchronize() == cudaSuccess ? "ok" : "failed");
  return 0;
}
