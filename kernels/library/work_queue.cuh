// A queue of tasks that can make more tasks, served by threads that stay until all are done.
//
// Tasks get consecutive slots, and no slot is used twice. A thread claims the next slot, whether or not it is
// filled yet, and polls it. `unfinished` counts a task from before it can be seen until after it has run, so
// at zero no other can appear.
//
// No thread waits for one that has not started, so the queue also works on a device that other work shares.
#pragma once

#include "collectives.cuh"

namespace kernels {

struct QueueOverflow : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace detail {

struct QueueCounters {
  unsigned long long claimed, pushed, unfinished;
};

}  // namespace detail

// What a task sees of the queue.
template <class Task>
struct Queue {
  __device__ void push(const Task& task) const {
    const unsigned long long slot = atomicAdd(&counters->pushed, 1ULL);
    if (slot >= capacity) return;  // The host finds that in `pushed`.
    atomicAdd(&counters->unfinished, 1ULL);
    tasks[slot] = task;
    __threadfence();
    atomicExch(&filled[slot], 1U);
  }

  Task* tasks;
  unsigned* filled;
  std::size_t capacity;
  detail::QueueCounters* counters;
};

namespace detail {

// The wait and the work are two branches of one loop, so a lane that waits never holds up one that works.
template <int kBlock, class Task, class Work>
__global__ void __launch_bounds__(kBlock) serve(const Queue<Task> queue, std::size_t initial, Work work) {
  const volatile unsigned* filled = queue.filled;
  const volatile unsigned long long* unfinished = &queue.counters->unfinished;
  for (std::size_t slot = atomicAdd(&queue.counters->claimed, 1ULL); slot < queue.capacity;) {
    if (slot < initial || filled[slot] != 0) {
      __threadfence();
      const Task task = queue.tasks[slot];
      work(task, queue);
      atomicAdd(&queue.counters->unfinished, ~0ULL);
      slot = atomicAdd(&queue.counters->claimed, 1ULL);
    } else if (*unfinished == 0) {
      return;
    } else {
#if __CUDA_ARCH__ >= 700
      __nanosleep(500);
#endif
    }
  }
}

}  // namespace detail

// Calls `work(task, queue)` on the device for each of `tasks`, which are in host or device memory, and for
// each task that those calls give to `queue.push`. A task sees what was written before it was pushed.
//
// Waits for the end, and returns how many tasks ran. If there are more than `capacity` in all, the rest are
// dropped and it throws QueueOverflow.
template <int kBlock = 256, class Task, class Work>
std::size_t run_work_queue(Context& context, const Task* tasks, std::size_t count, std::size_t capacity,
                           Work work) {
  const auto require_room = [&](std::size_t needed) {
    if (needed > capacity)
      throw QueueOverflow("the queue has room for " + std::to_string(capacity) + " tasks, but got " +
                          std::to_string(needed));
  };
  require_room(count);
  if (count == 0) return 0;

  ScratchLayout layout;
  const auto slots = layout.add<Task>(capacity);
  const auto filled = layout.add<unsigned>(capacity);
  const auto counters = layout.add<detail::QueueCounters>(1);
  std::byte* scratch = context.scratch(layout.bytes());
  const Queue<Task> queue{slots.in(scratch), filled.in(scratch), capacity, counters.in(scratch)};

  const cudaStream_t stream = context.stream();
  detail::QueueCounters state{0, count, count};
  check(cudaMemcpyAsync(queue.tasks, tasks, count * sizeof(Task), cudaMemcpyDefault, stream));
  check(cudaMemsetAsync(queue.filled, 0, capacity * sizeof(unsigned), stream));
  check(cudaMemcpyAsync(queue.counters, &state, sizeof state, cudaMemcpyHostToDevice, stream));
  const auto kernel = detail::serve<kBlock, Task, Work>;
  const unsigned grid = context.grid_for(kernel, kBlock, divide_up(capacity, kBlock));
  kernel<<<grid, kBlock, 0, stream>>>(queue, count, work);
  check(cudaGetLastError());
  check(cudaMemcpyAsync(&state, queue.counters, sizeof state, cudaMemcpyDeviceToHost, stream));
  check(cudaStreamSynchronize(stream));
  require_room(state.pushed);
  return state.pushed;
}

}  // namespace kernels
