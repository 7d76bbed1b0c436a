// Part of cooperative_groups.h: the group of any kind, the block, the cluster and the grid.
#pragma once

#include <stdint.h>

#include "../device_functions.h"

namespace cooperative_groups {
namespace details {

using warpsan::AtomicOp;
using warpsan::Order;
using warpsan::Scope;
using warpsan::Special;
using warpsan::WarpOp;

WARPSAN_DEVICE unsigned lane() { return __warpsan_special(Special::lane); }
WARPSAN_DEVICE unsigned rank_among(unsigned lanes) { return __popc(lanes & ((1U << lane()) - 1)); }

WARPSAN_DEVICE unsigned long long volume(dim3 extents) { return 1ULL * extents.x * extents.y * extents.z; }
WARPSAN_DEVICE unsigned long long linear(dim3 index, dim3 extents) {
  return (1ULL * index.z * extents.y + index.y) * extents.x + index.x;
}

WARPSAN_DEVICE unsigned rank_in_block() { return linear(threadIdx, blockDim); }
WARPSAN_DEVICE unsigned threads_in_block() { return volume(blockDim); }

// The barrier of a cooperative grid, in its zeroed workspace.
//
// Waiting blocks poll `completed` and not `arrivals`, which a fast block may already have raised for the next
// round: acquiring that would hide its races with them.
struct GridBarrier {
  unsigned long long arrivals;   // Of blocks, over all rounds.
  unsigned long long completed;  // Rounds.

  static WARPSAN_DEVICE GridBarrier* of_launch() {
    return reinterpret_cast<GridBarrier*>(__warpsan_special(Special::grid_workspace));
  }

  // Returns the round, which only the block's first thread needs.
  static WARPSAN_DEVICE unsigned long long arrive() {
    GridBarrier* barrier = of_launch();
    if (barrier == nullptr) {
      __assertfail("a grid can synchronise only if cudaLaunchCooperativeKernel launched it",
                   "cooperative_groups.h", __LINE__, "grid_group::sync", sizeof(char));
    }
    __barrier_sync(0);
    if (rank_in_block() != 0) return 0;
    const unsigned long long blocks = volume(gridDim);
    const unsigned long long earlier =
        warpsan::atomic<AtomicOp::add, Scope::device, Order::release>(&barrier->arrivals, 1ULL);
    if ((earlier + 1) % blocks == 0) {
      const unsigned long long all = warpsan::atomic_load<Scope::device, Order::acquire>(&barrier->arrivals);
      warpsan::atomic<AtomicOp::store, Scope::device, Order::release>(&barrier->completed, all / blocks);
    }
    return earlier / blocks;
  }

  static WARPSAN_DEVICE void wait(unsigned long long round) {
    if (rank_in_block() == 0) {
      while (warpsan::atomic_load<Scope::device, Order::acquire>(&of_launch()->completed) <= round) {
      }
    }
    __barrier_sync(0);
  }

  static WARPSAN_DEVICE void sync() {
    const unsigned long long round = arrive();
    if (rank_in_block() == 0) __warpsan_grid_arrival(round);
    wait(round);
  }
};

// The barrier of a tile of several warps, whose first warp gathers the others.
//
// Invariant: a warp's flag is zero, or the size of the tile in which that warp waits.
struct TileBarrier {
  static WARPSAN_DEVICE unsigned* flags() {
    __shared__ unsigned tile_barrier[32];
    return tile_barrier;
  }

  template <Order Ordering>
  static WARPSAN_DEVICE void set(unsigned warp, unsigned value) {
    warpsan::atomic<AtomicOp::store, Scope::block, Ordering>(flags() + warp, value);
  }

  template <Order Ordering>
  static WARPSAN_DEVICE void await(unsigned warp, unsigned value) {
    while (warpsan::atomic_load<Scope::block, Ordering>(flags() + warp) != value) {
    }
  }

  // The whole block calls this before the first meeting.
  static WARPSAN_DEVICE void prepare() {
    if (lane() == 0) set<Order::relaxed>(rank_in_block() / 32, 0);
    __barrier_sync(0);
  }

  template <bool OrdersMemory>
  static WARPSAN_DEVICE void meet(unsigned threads) {
    constexpr WarpOp gather = OrdersMemory ? WarpOp::sync : WarpOp::ballot;
    constexpr Order release = OrdersMemory ? Order::release : Order::relaxed;
    constexpr Order acquire = OrdersMemory ? Order::acquire : Order::relaxed;
    const unsigned warp = rank_in_block() / 32, warps = threads / 32;
    warpsan::warp_operation<gather>(~0U, 0);
    if (lane() == 0 && warp % warps == 0) {
      for (unsigned other = warp + 1; other < warp + warps; ++other) await<acquire>(other, threads);
      for (unsigned other = warp + 1; other < warp + warps; ++other) set<release>(other, 0);
    } else if (lane() == 0) {
      set<release>(warp, threads);
      await<acquire>(warp, 0);
    }
    warpsan::warp_operation<gather>(~0U, 0);
  }
};

struct Access;

}  // namespace details

// Any group. Every derived class hides these functions with versions that need no dispatch.
class thread_group {
 public:
  WARPSAN_DEVICE void sync() const {
    if (kind_ == Kind::lanes) __syncwarp(members_);
    if (kind_ == Kind::warps) details::TileBarrier::meet<true>(members_);
    if (kind_ == Kind::block) __barrier_sync(0);
#if __CUDA_ARCH__ >= 900
    if (kind_ == Kind::cluster) __cluster_barrier_arrive(), __cluster_barrier_wait();
#endif
    if (kind_ == Kind::grid) details::GridBarrier::sync();
  }

  WARPSAN_DEVICE unsigned long long num_threads() const {
    if (kind_ == Kind::lanes) return __popc(members_);
    if (kind_ == Kind::warps) return members_;
    if (kind_ == Kind::cluster) return details::threads_in_block() * __clusterSizeInBlocks();
    return details::threads_in_block() * (kind_ == Kind::grid ? details::volume(gridDim) : 1);
  }
  WARPSAN_DEVICE unsigned long long size() const { return num_threads(); }

  WARPSAN_DEVICE unsigned long long thread_rank() const {
    if (kind_ == Kind::lanes) return details::rank_among(members_);
    if (kind_ == Kind::warps) return details::rank_in_block() % members_;
    const unsigned long long earlier_blocks = kind_ == Kind::grid      ? details::linear(blockIdx, gridDim)
                                              : kind_ == Kind::cluster ? __clusterRelativeBlockRank()
                                                                       : 0;
    return earlier_blocks * details::threads_in_block() + details::rank_in_block();
  }

 protected:
  friend struct details::Access;

  enum class Kind : unsigned { lanes, warps, block, cluster, grid };

  WARPSAN_DEVICE explicit thread_group(Kind kind, unsigned members = 0) : kind_(kind), members_(members) {}

  Kind kind_;
  unsigned members_;  // For `lanes` their mask, and for `warps` the number of threads.
};

// Tiles of several warps find their own shared memory, so this has no content.
template <unsigned MaxBlockSize = 1024>
struct block_tile_memory {};

class thread_block : public thread_group {
 public:
  struct arrival_token {};

  static WARPSAN_DEVICE void sync() { __barrier_sync(0); }
  static WARPSAN_DEVICE arrival_token barrier_arrive() { return arrival_token(); }
  static WARPSAN_DEVICE void barrier_wait(arrival_token&&) { sync(); }

  static WARPSAN_DEVICE unsigned thread_rank() { return details::rank_in_block(); }
  static WARPSAN_DEVICE unsigned num_threads() { return details::threads_in_block(); }
  static WARPSAN_DEVICE unsigned size() { return num_threads(); }
  static WARPSAN_DEVICE dim3 thread_index() { return threadIdx; }
  static WARPSAN_DEVICE dim3 group_index() { return blockIdx; }
  static WARPSAN_DEVICE dim3 dim_threads() { return blockDim; }
  static WARPSAN_DEVICE dim3 group_dim() { return blockDim; }

 private:
  friend __device__ thread_block this_thread_block();
  WARPSAN_DEVICE thread_block() : thread_group(Kind::block) {}
};

WARPSAN_DEVICE thread_block this_thread_block() { return thread_block(); }

template <unsigned MaxBlockSize>
WARPSAN_DEVICE thread_block this_thread_block(block_tile_memory<MaxBlockSize>&) {
  return this_thread_block();
}

class grid_group : public thread_group {
 public:
  using arrival_token = unsigned long long;

  static WARPSAN_DEVICE bool is_valid() { return details::GridBarrier::of_launch() != nullptr; }
  static WARPSAN_DEVICE arrival_token barrier_arrive() { return details::GridBarrier::arrive(); }
  static WARPSAN_DEVICE void barrier_wait(arrival_token&& round) { details::GridBarrier::wait(round); }
  static WARPSAN_DEVICE void sync() { details::GridBarrier::sync(); }

  static WARPSAN_DEVICE unsigned long long block_rank() { return details::linear(blockIdx, gridDim); }
  static WARPSAN_DEVICE unsigned long long num_blocks() { return details::volume(gridDim); }
  static WARPSAN_DEVICE unsigned long long thread_rank() { return grid_group().thread_group::thread_rank(); }
  static WARPSAN_DEVICE unsigned long long num_threads() { return grid_group().thread_group::num_threads(); }
  static WARPSAN_DEVICE unsigned long long size() { return num_threads(); }
  static WARPSAN_DEVICE dim3 block_index() { return blockIdx; }
  static WARPSAN_DEVICE dim3 cluster_index() { return __clusterIdx(); }
  static WARPSAN_DEVICE dim3 dim_clusters() { return __clusterGridDimInClusters(); }
  static WARPSAN_DEVICE unsigned long long cluster_rank() {
    return details::linear(cluster_index(), dim_clusters());
  }
  static WARPSAN_DEVICE unsigned long long num_clusters() { return details::volume(dim_clusters()); }
  static WARPSAN_DEVICE dim3 dim_blocks() { return gridDim; }
  static WARPSAN_DEVICE dim3 group_dim() { return gridDim; }
  static WARPSAN_DEVICE dim3 dim_threads() {
    return dim3(gridDim.x * blockDim.x, gridDim.y * blockDim.y, gridDim.z * blockDim.z);
  }
  static WARPSAN_DEVICE dim3 thread_index() {
    return dim3(blockIdx.x * blockDim.x + threadIdx.x, blockIdx.y * blockDim.y + threadIdx.y,
                blockIdx.z * blockDim.z + threadIdx.z);
  }

 private:
  friend __device__ grid_group this_grid();
  WARPSAN_DEVICE grid_group() : thread_group(Kind::grid) {}
};

WARPSAN_DEVICE grid_group this_grid() { return grid_group(); }

class cluster_group : public thread_group {
 public:
  struct arrival_token {};

  static WARPSAN_DEVICE arrival_token barrier_arrive() { return __cluster_barrier_arrive(), arrival_token(); }
  static WARPSAN_DEVICE void barrier_wait(arrival_token&& = arrival_token()) { __cluster_barrier_wait(); }
  static WARPSAN_DEVICE void sync() { barrier_wait(barrier_arrive()); }

  static WARPSAN_DEVICE unsigned block_rank() { return __clusterRelativeBlockRank(); }
  static WARPSAN_DEVICE unsigned num_blocks() { return __clusterSizeInBlocks(); }
  static WARPSAN_DEVICE unsigned thread_rank() { return cluster_group().thread_group::thread_rank(); }
  static WARPSAN_DEVICE unsigned num_threads() { return cluster_group().thread_group::num_threads(); }
  static WARPSAN_DEVICE unsigned size() { return num_threads(); }
  static WARPSAN_DEVICE dim3 block_index() { return __clusterRelativeBlockIdx(); }
  static WARPSAN_DEVICE dim3 dim_blocks() { return __clusterDim(); }
  static WARPSAN_DEVICE dim3 dim_threads() {
    const dim3 blocks = dim_blocks();
    return dim3(blocks.x * blockDim.x, blocks.y * blockDim.y, blocks.z * blockDim.z);
  }
  static WARPSAN_DEVICE dim3 thread_index() {
    const dim3 block = block_index();
    return dim3(block.x * blockDim.x + threadIdx.x, block.y * blockDim.y + threadIdx.y,
                block.z * blockDim.z + threadIdx.z);
  }

  static WARPSAN_DEVICE unsigned query_shared_rank(const void* address) {
    return __cluster_query_shared_rank(address);
  }
  template <class T>
  static WARPSAN_DEVICE T* map_shared_rank(T* address, int rank) {
    return static_cast<T*>(
        __cluster_map_shared_rank(const_cast<const void*>(static_cast<const volatile void*>(address)), rank));
  }

 private:
  friend __device__ cluster_group this_cluster();
  WARPSAN_DEVICE cluster_group() : thread_group(Kind::cluster) {}
};

WARPSAN_DEVICE cluster_group this_cluster() { return cluster_group(); }

}  // namespace cooperative_groups
