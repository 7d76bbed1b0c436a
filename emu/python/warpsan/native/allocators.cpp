// Each storage is an allocation of its own, with exact bounds, and is never used again.
//
// PyTorch's own allocator may give freed memory to the next tensor of the same stream at once. So here a free
// takes its place in the stream that allocated, and in those that record_stream() has named. Work in any
// other stream races with it.
#include <c10/cuda/CUDACachingAllocator.h>

#include <array>
#include <atomic>
#include <mutex>
#include <sstream>
#include <unordered_map>

#include "device.h"

namespace warpsan::pytorch {
namespace {

namespace caching = c10::cuda::CUDACachingAllocator;
using c10::DeviceIndex;

// The interpreter's own clean-up is no part of the script.
std::atomic<bool> script_has_ended = false;

void* allocate_tensor(std::size_t size, bool is_pinned) {
  void* pointer = nullptr;
  const int error = size > 0 ? __warpsan_tensor_allocate(&pointer, size, is_pinned) : 0;
  TORCH_CHECK_WITH(OutOfMemoryError, error != cudaErrorMemoryAllocation,
                   "CUDA out of memory. This machine cannot back and check ", size, " more bytes");
  check(error);
  return pointer;
}

class DeviceAllocator final : public caching::CUDAAllocator {
 public:
  static DeviceAllocator& instance() {
    static auto& only = *new DeviceAllocator;
    return only;
  }

  c10::DataPtr allocate(std::size_t size) override {
    void* pointer = raw_alloc(size);
    return {pointer, pointer, raw_deleter(), {c10::kCUDA, c10::cuda::current_device()}};
  }
  c10::DeleterFnPtr raw_deleter() const override {
    return [](void* pointer) { instance().raw_delete(pointer); };
  }
  void copy_data(void* to, const void* from, std::size_t size) const override {
    check(cudaMemcpy(to, from, size, cudaMemcpyDeviceToDevice));
  }

  void* raw_alloc(std::size_t size) override {
    return raw_alloc_with_stream(size, c10::cuda::getCurrentCUDAStream());
  }

  void* raw_alloc_with_stream(std::size_t size, cudaStream_t stream) override {
    void* pointer = allocate_tensor(size, false);
    if (pointer == nullptr) return nullptr;
    const Block block{size, c10::cuda::current_device(), {stream}};
    const std::lock_guard lock(mutex_);
    blocks_[pointer] = block;
    for_each_total(block, [](auto& total, std::size_t amount) { total.increase(amount); });
    return pointer;
  }

  void raw_delete(void* pointer) override {
    std::unique_lock lock(mutex_);
    const auto entry = blocks_.extract(pointer);
    if (entry.empty() || script_has_ended) return;
    for_each_total(entry.mapped(), [](auto& total, std::size_t amount) { total.decrease(amount); });
    lock.unlock();
    __warpsan_tensor_free(pointer, entry.mapped().streams.data(), entry.mapped().streams.size());
  }

  using CUDAAllocator::recordStream;
  void recordStream(const c10::DataPtr& memory, c10::cuda::CUDAStream stream) override {
    const std::lock_guard lock(mutex_);
    const auto found = blocks_.find(memory.get());
    if (found != blocks_.end() && std::ranges::count(found->second.streams, stream.stream()) == 0)
      found->second.streams.push_back(stream.stream());
  }

  caching::DeviceStats getDeviceStats(DeviceIndex device) override {
    const std::lock_guard lock(mutex_);
    return statistics_.at(device);
  }
  void resetPeakStats(DeviceIndex device) override {
    const std::lock_guard lock(mutex_);
    for_each_total({0, device, {}}, [](auto& total, std::size_t) { total.reset_peak(); });
  }
  void resetAccumulatedStats(DeviceIndex device) override {
    const std::lock_guard lock(mutex_);
    for_each_total({0, device, {}}, [](auto& total, std::size_t) { total.reset_accumulated(); });
  }

  cudaError_t memcpyAsync(void* to, int, const void* from, int, std::size_t size, cudaStream_t stream,
                          bool) override {
    return cudaMemcpyAsync(to, from, size, cudaMemcpyDefault, stream);
  }

  // It keeps no cache.
  std::string name() override { return "warpsan"; }
  void init(int) override {}
  bool initialized() override { return true; }
  bool isEnabled() const override { return false; }
  void emptyCache(c10::MempoolId_t) override {}

#define WARPSAN_ABSENT(Result, function, ...)                                    \
  Result function(__VA_ARGS__) {                                                 \
    TORCH_CHECK_NOT_IMPLEMENTED(false, "warpsan's allocator has no " #function); \
  }

  // Without `override`, since not every version of PyTorch has each.
  WARPSAN_ABSENT(void, enable, bool)
  WARPSAN_ABSENT(double, getMemoryFraction, DeviceIndex)
  WARPSAN_ABSENT(void, setMemoryFraction, double, DeviceIndex)
  WARPSAN_ABSENT(std::vector<caching::StreamSegmentSize>, getExpandableSegmentSizes, DeviceIndex)
  WARPSAN_ABSENT(void, cacheInfo, DeviceIndex, std::size_t*)
  WARPSAN_ABSENT(void*, getBaseAllocation, void*, std::size_t*)
  WARPSAN_ABSENT(caching::SnapshotInfo, snapshot, c10::MempoolId_t, bool)
  WARPSAN_ABSENT(void, beginAllocateToPool, DeviceIndex, c10::MempoolId_t, std::function<bool(cudaStream_t)>)
  WARPSAN_ABSENT(void, endAllocateToPool, DeviceIndex, c10::MempoolId_t)
  WARPSAN_ABSENT(void, releasePool, DeviceIndex, c10::MempoolId_t)
  WARPSAN_ABSENT(caching::ShareableHandle, shareIpcHandle, void*)
  WARPSAN_ABSENT(std::shared_ptr<void>, getIpcDevPtr, std::string)
  WARPSAN_ABSENT(void, recordHistory, bool, caching::CreateContextFn, std::size_t, caching::RecordContext,
                 bool, const std::vector<std::string>&)
  WARPSAN_ABSENT(void, attachOutOfMemoryObserver, caching::OutOfMemoryObserver)
  WARPSAN_ABSENT(void, attachOomRejectionObserver, caching::OomRejectionObserver)
  WARPSAN_ABSENT(void, attachAllocatorTraceTracker, caching::AllocatorTraceTracker)
  WARPSAN_ABSENT(void, enablePeerAccess, DeviceIndex, DeviceIndex)
  WARPSAN_ABSENT(std::shared_ptr<caching::AllocatorState>, getCheckpointState, DeviceIndex, c10::MempoolId_t)
  WARPSAN_ABSENT(caching::CheckpointDelta, setCheckpointPoolState, DeviceIndex,
                 std::shared_ptr<caching::AllocatorState>)

 private:
  struct Block {
    std::size_t size;
    DeviceIndex device;
    std::vector<void*> streams;
  };

  template <class Change>
  void for_each_total(const Block& block, Change change) {
    caching::DeviceStats& all = statistics_.at(block.device);
    for (auto* counts : {&all.allocation, &all.segment, &all.active}) change(counts->front(), 1);
    for (auto* bytes : {&all.allocated_bytes, &all.reserved_bytes, &all.active_bytes, &all.requested_bytes})
      change(bytes->front(), block.size);
  }

  std::mutex mutex_;
  std::unordered_map<void*, Block> blocks_;
  std::array<caching::DeviceStats, C10_COMPILE_TIME_MAX_GPUS> statistics_{};
};

// PyTorch keeps pinned memory until the copies that use it are done, so a free follows all streams.
void free_pinned(void* pointer) {
  if (pointer != nullptr && !script_has_ended) __warpsan_tensor_free(pointer, nullptr, 0);
}

struct PinnedAllocator final : c10::Allocator {
  c10::DataPtr allocate(std::size_t size) override {
    watch_pinned_tensors();
    void* pointer = allocate_tensor(size, true);
    __warpsan_name_allocation(pointer, "pinned tensor");
    return {pointer, pointer, free_pinned, c10::kCPU};
  }
  void copy_data(void* to, const void* from, std::size_t size) const override {
    default_copy_data(to, from, size);
  }
};

}  // namespace

c10::Allocator* device_allocator() { return &DeviceAllocator::instance(); }

c10::Allocator* pinned_allocator() {
  static auto* const only = new PinnedAllocator;
  return only;
}

bool is_pinned(const Tensor& tensor) {
  return tensor.defined() && tensor.is_cpu() && tensor.has_storage() &&
         tensor.storage().unsafeGetStorageImpl()->allocator() == pinned_allocator();
}

void name_storage_of(const Tensor& tensor) {
  std::ostringstream title;
  title << c10::getDtypeNames(tensor.scalar_type()).first << " tensor of shape (";
  for (std::int64_t axis = 0; axis < tensor.dim(); ++axis)
    title << (axis > 0 ? ", " : "") << tensor.size(axis);
  title << (tensor.dim() == 1 ? ",)" : ")");
  __warpsan_name_allocation(tensor.storage().data(), title.str().c_str());
}

}  // namespace warpsan::pytorch

std::atomic<c10::cuda::CUDACachingAllocator::CUDAAllocator*> c10::cuda::CUDACachingAllocator::allocator =
    &warpsan::pytorch::DeviceAllocator::instance();

extern "C" void warpsan_torch_stop() { warpsan::pytorch::script_has_ended = true; }
