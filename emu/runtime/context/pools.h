// Stream-ordered allocation, in streams and in graphs.
//
// Every allocation gets fresh addresses from the arena, whatever its pool, so a stale pointer is always
// caught. To the race checker, the allocation and the free each write all of the memory at their place in the
// stream.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <set>

#include "include/cuda_runtime_api.h"
#include "memory/allocation.h"
#include "streams/stream.h"

namespace warpsan::runtime {

struct Pool {
  int device = 0;
  std::size_t largest_size = 0;  // 0: no limit.
  std::set<int> accessors{};     // Other devices that may address its memory.
  // By cudaMemPoolAttr.
  std::array<std::uint64_t, 9> attributes{0, 1, 1, 1};

  void add_used(std::size_t bytes);
  void subtract_used(std::size_t bytes);
};

struct DevicePools {
  cudaMemPool_t standard = nullptr;
  cudaMemPool_t current = nullptr;
  std::shared_ptr<Pool> for_graphs;
};

DevicePools& pools_of(int device);
int device_of(const cudaMemLocation& location);
void set_access(Pool& pool, const cudaMemAccessDesc* list, std::size_t count);

// Without a pool, from the current one of the stream's device.
void allocate_in_stream(void** pointer, std::size_t size, std::optional<cudaMemPool_t> pool_handle,
                        cudaStream_t handle);
void free_in_stream(void* pointer, cudaStream_t handle);

// The same with no checks, in any queue.
void submit_free(Allocation& allocation, Stream& stream);

// Frees memory from cudaMallocAsync or from a graph, for cudaFree, which does not wait for other work then.
void free_unordered(Allocation& allocation);

}  // namespace warpsan::runtime
