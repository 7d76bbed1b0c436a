// Part of device_functions.h: thread block clusters, and programmatic dependent launch.
#pragma once

#include "../device_launch_parameters.h"

#define WARPSAN_REGISTER(name, ptx)              \
  static WARPSAN_DEVICE unsigned name() {        \
    unsigned value;                              \
    asm("mov.u32 %0, %%" ptx ";" : "=r"(value)); \
    return value;                                \
  }
#define WARPSAN_REGISTERS(name, ptx)                                                 \
  static WARPSAN_DEVICE dim3 name() {                                                \
    unsigned x, y, z;                                                                \
    asm("mov.u32 %0, %%" ptx ".x; mov.u32 %1, %%" ptx ".y; mov.u32 %2, %%" ptx ".z;" \
        : "=r"(x), "=r"(y), "=r"(z));                                                \
    return dim3(x, y, z);                                                            \
  }
#define WARPSAN_INSTRUCTION(name, ptx) \
  static WARPSAN_DEVICE void name() { asm volatile(ptx ";" : : : "memory"); }

WARPSAN_REGISTER(__clusterRelativeBlockRank, "cluster_ctarank")
WARPSAN_REGISTER(__clusterSizeInBlocks, "cluster_nctarank")
WARPSAN_REGISTERS(__clusterDim, "cluster_nctaid")
WARPSAN_REGISTERS(__clusterRelativeBlockIdx, "cluster_ctaid")
WARPSAN_REGISTERS(__clusterGridDimInClusters, "nclusterid")
WARPSAN_REGISTERS(__clusterIdx, "clusterid")
WARPSAN_INSTRUCTION(__cluster_barrier_arrive, "barrier.cluster.arrive")
WARPSAN_INSTRUCTION(__cluster_barrier_arrive_relaxed, "barrier.cluster.arrive.relaxed")
WARPSAN_INSTRUCTION(__cluster_barrier_wait, "barrier.cluster.wait")
WARPSAN_INSTRUCTION(__threadfence_cluster, "fence.sc.cluster")
WARPSAN_INSTRUCTION(cudaGridDependencySynchronize, "griddepcontrol.wait")
WARPSAN_INSTRUCTION(cudaTriggerProgrammaticLaunchCompletion, "griddepcontrol.launch_dependents")

#undef WARPSAN_REGISTER
#undef WARPSAN_REGISTERS
#undef WARPSAN_INSTRUCTION

static WARPSAN_DEVICE unsigned __clusterDimIsSpecified() {
  return __warpsan_special(warpsan::Special::has_explicit_cluster);
}

static WARPSAN_DEVICE unsigned __isClusterShared(const void* address) {
  const warpsan::Space space = __warpsan_space_of(address);
  return space == warpsan::Space::shared || space == warpsan::Space::cluster;
}

static WARPSAN_DEVICE void* __cluster_map_shared_rank(const void* address, unsigned rank) {
  void* mapped;
  asm volatile("mapa.u64 %0, %1, %2;" : "=l"(mapped) : "l"(address), "r"(rank));
  return mapped;
}

static WARPSAN_DEVICE unsigned __cluster_query_shared_rank(const void* address) {
  unsigned rank;
  asm("getctarank.u64 %0, %1;" : "=r"(rank) : "l"(address));
  return rank;
}
