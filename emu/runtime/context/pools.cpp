#include "runtime/context/pools.h"

#include <algorithm>
#include <span>
#include <utility>

#include "runtime/context/context.h"
#include "runtime/context/graphs/capture.h"
#include "runtime/context/graphs/nodes.h"

namespace warpsan::runtime {

class GraphMemory {
 public:
  explicit GraphMemory(Allocation& allocation) : held_(&allocation) {}
  GraphMemory(const GraphMemory&) = delete;

  // If it is still allocated, it lives on as ordinary stream-ordered memory.
  ~GraphMemory() {
    Allocation& allocation = *held_.get();
    if (notes_on(allocation).origin != AllocationNotes::Origin::graph) return;
    notes_on(allocation).origin = AllocationNotes::Origin::stream_ordered;
    if (!is_allocated_) release(allocation, allocation.freed_at);
  }

  void set_allocated(bool is_allocated) {
    Allocation& allocation = *held_.get();
    const auto& pool = notes_on(allocation).pool;
    if (!pool) return;  // The device was reset.
    allocation.freed = !is_allocated;
    if (std::exchange(is_allocated_, is_allocated) == is_allocated) return;
    is_allocated ? pool->add_used(allocation.size) : pool->subtract_used(allocation.size);
  }

  bool awaits_free = false;  // In the order of queueing, where set_allocated is in the order of running.

 private:
  Held held_;
  bool is_allocated_ = false;
};

namespace {

using Origin = AllocationNotes::Origin;

Touch whole(const Allocation& allocation) {
  return {allocation.address(), allocation.size, abi::access::writes, call_site()};
}

Allocation& allocate_in(const std::shared_ptr<Pool>& pool, std::size_t size, Origin origin) {
  const std::size_t room = pool->largest_size - pool->attributes[cudaMemPoolAttrUsedMemCurrent];
  require(pool->largest_size == 0 || size <= room, cudaErrorMemoryAllocation,
          "the pool's maxSize leaves room for {} bytes", room);
  Allocation& allocation = allocate(size, MemoryKind::device, {.origin = origin, .pool = pool});
  allocation.device = pool->device;
  return allocation;
}

Work allocation_work(const Allocation& allocation, const std::shared_ptr<GraphMemory>& memory) {
  return instant_work(call_actor(Actor::Type::allocation), [touch = whole(allocation), memory](Step& step) {
    if (memory) memory->set_allocated(true);
    step.touches.push_back(touch);
  });
}

// It lets other work go first, so that a racing user of the memory is reported as such.
Work free_work(Allocation& allocation) {
  const Actor actor = call_actor(Actor::Type::free);
  auto free = [actor, held = Held(&allocation), touch = whole(allocation),
               memory = notes_on(allocation).graph_memory.lock()](Step& step) {
    const std::lock_guard lock(context().scheduler.mutex());
    if (!held.check_live(actor, step)) return Progress::finished;
    step.touches.push_back(touch);
    if (memory) {
      held.get()->freed_at = actor.site;
      memory->set_allocated(false);
    } else {
      release(*held.get(), actor.site);
    }
    return Progress::finished;
  };
  return {actor, Urgency::last, false, std::move(free)};
}

// The same work, which also notes at each launch whether it leaves the memory allocated.
NodeAction memory_action(cudaGraphNodeType type, Work work, const std::shared_ptr<GraphMemory>& memory) {
  return NodeAction(type, [=, submit = NodeAction(type, std::move(work)).submit](
                              const auto& bodies, Position& position, const StreamName& name) {
    if (memory) memory->awaits_free = type == cudaGraphNodeTypeMemAlloc;
    submit(bodies, position, name);
  });
}

}  // namespace

void submit_free(Allocation& allocation, Stream& stream) {
  AllocationNotes& notes = notes_on(allocation);
  if (const auto memory = notes.graph_memory.lock()) memory->awaits_free = false;
  if (notes.origin != Origin::graph) {
    notes.free_is_queued = true;
    if (notes.pool) notes.pool->subtract_used(allocation.size);
  }
  stream.submit(context().scheduler, free_work(allocation));
}

// A pool keeps no memory in reserve, so it has reserved what it uses and there is never anything to trim.
void Pool::add_used(std::size_t bytes) {
  const std::uint64_t used = attributes[cudaMemPoolAttrReservedMemCurrent] =
      attributes[cudaMemPoolAttrUsedMemCurrent] += bytes;
  for (const cudaMemPoolAttr high : {cudaMemPoolAttrUsedMemHigh, cudaMemPoolAttrReservedMemHigh}) {
    attributes[high] = std::max(attributes[high], used);
  }
}

void Pool::subtract_used(std::size_t bytes) {
  attributes[cudaMemPoolAttrReservedMemCurrent] = attributes[cudaMemPoolAttrUsedMemCurrent] -= bytes;
}

void free_unordered(Allocation& allocation) {
  DeviceQueues none;
  Stream own({}, none);
  submit_free(allocation, own);
  context().scheduler.wait(own.end().clock);
}

NodeAction allocation_action(cudaMemAllocNodeParams& parameters) {
  require(parameters.bytesize > 0, "the size is zero");
  const auto& pool = pools_of(device_of(parameters.poolProps.location)).for_graphs;
  set_access(*pool, parameters.accessDescs, parameters.accessDescCount);
  Allocation& allocation = allocate_in(pool, parameters.bytesize, Origin::graph);
  const auto memory = std::make_shared<GraphMemory>(allocation);
  notes_on(allocation).graph_memory = memory;
  parameters.dptr = allocation.data;
  NodeAction action = memory_action(cudaGraphNodeTypeMemAlloc, allocation_work(allocation, memory), memory);
  const auto accessors = std::make_shared<std::vector<cudaMemAccessDesc>>(
      parameters.accessDescs, parameters.accessDescs + parameters.accessDescCount);
  action.parameters.alloc = parameters;
  action.parameters.alloc.accessDescs = accessors->data();
  action.storage = accessors;
  return action;
}

NodeAction free_action(void* pointer) {
  Allocation& allocation = locate_to_free(pointer);
  require(notes_on(allocation).pool == pools_of(allocation.device).for_graphs,
          "a graph can free only what a graph allocated, and {} is not such", allocation.describe());
  NodeAction action = memory_action(cudaGraphNodeTypeMemFree, free_work(allocation),
                                    notes_on(allocation).graph_memory.lock());
  action.parameters.free.dptr = pointer;
  return action;
}

bool awaits_free(const void* pointer) {
  const Allocation* allocation = arena().find(reinterpret_cast<std::uintptr_t>(pointer));
  const auto memory = allocation ? notes_on(*allocation).graph_memory.lock() : nullptr;
  return memory && memory->awaits_free;
}

DevicePools& pools_of(int device) {
  DevicePools& own = device_at(device).pools;
  if (!own.standard) {
    own.standard = own.current = context().pools.add(std::make_shared<Pool>(Pool{device}));
    own.for_graphs = std::make_shared<Pool>(Pool{device});
  }
  return own;
}

int device_of(const cudaMemLocation& location) {
  if (location.type != cudaMemLocationTypeDevice) unsupported("a pool in host memory");
  device_at(location.id);
  return location.id;
}

void set_access(Pool& pool, const cudaMemAccessDesc* list, std::size_t count) {
  require(list || count == 0, "the list of devices is null");
  for (const cudaMemAccessDesc& access : std::span(list, count)) {
    const int device = device_of(access.location);
    pool.accessors.erase(device);
    if (access.flags != cudaMemAccessFlagsProtNone) pool.accessors.insert(device);
  }
}

void allocate_in_stream(void** pointer, std::size_t size, std::optional<cudaMemPool_t> pool_handle,
                        cudaStream_t handle) {
  deref(pointer) = nullptr;
  const auto stream = stream_of(handle);
  const auto pool = context().pools[pool_handle.value_or(pools_of(stream->queue.name().device).current)];
  if (size == 0) return;
  if (is_capturing(*stream)) {
    cudaMemAllocNodeParams parameters{};
    parameters.poolProps.location = {cudaMemLocationTypeDevice, pool->device};
    parameters.bytesize = size;
    capture_node(*stream, allocation_action(parameters));
    *pointer = parameters.dptr;
    return;
  }
  Allocation& allocation = allocate_in(pool, size, Origin::stream_ordered);
  pool->add_used(size);
  stream->queue.submit(context().scheduler, allocation_work(allocation, nullptr));
  *pointer = allocation.data;
}

void free_in_stream(void* pointer, cudaStream_t handle) {
  const auto stream = stream_of(handle);
  if (!pointer) return;
  if (is_capturing(*stream)) return capture_node(*stream, free_action(pointer));
  Allocation& allocation = locate_to_free(pointer);
  require(allocation.kind == MemoryKind::device, cudaErrorNotSupported, "{} cannot be freed in stream order",
          allocation.describe());
  submit_free(allocation, stream->queue);
}

}  // namespace warpsan::runtime
