// Persistent blocks wait for one another between rounds, but more are launched than the device holds at once.
// expect: deadlock
#include "gallery.cuh"

constexpr int kTasks = 8192, kRounds = 2;

// A block is one thread here. A task adds its neighbour's value of the round before to its own.
__global__ void serve(int* values, unsigned* next_task, unsigned* arrived) {
  for (int round = 0; round < kRounds; ++round) {
    const int* before = values + round * kTasks;
    for (unsigned task; (task = atomicAdd(&next_task[round], 1)) < kTasks;)
      values[(round + 1) * kTasks + task] = before[task] + before[(task + 1) % kTasks];
    __threadfence();
    atomicAdd(&arrived[round], 1);
    while (atomicAdd(&arrived[round], 0) < gridDim.x) continue;  // <- here
    __threadfence();
  }
}

int main() {
  int* values = managed<int>((kRounds + 1) * kTasks);
  for (int i = 0; i < kTasks; ++i) values[i] = 1;

  constexpr int kSharedBytes = 40'000;  // Stands for the tile that a real kernel would have.
#ifdef FIXED
  int multiprocessors = 0, resident = 0;
  cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, 0);
  cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, serve, 1, kSharedBytes);
  const int blocks = multiprocessors * resident;
#else
  const int blocks = 1024;
#endif
  serve<<<blocks, 1, kSharedBytes>>>(values, managed<unsigned>(kRounds), managed<unsigned>(kRounds));

  bool is_right = cudaDeviceSynchronize() == cudaSuccess;
  for (int i = 0; is_right && i < kTasks; ++i) is_right = values[kRounds * kTasks + i] == 1 << kRounds;
  return conclude(is_right);
}
