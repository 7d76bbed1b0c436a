// Makes the accesses and barriers that the file steps.txt lists. See access_patterns.cpp.
#include <cstdio>
#include <vector>

enum Action { load, store, add, block_barrier, warp_barrier };

struct Step {
  unsigned action, block, first, count, shared, offset, size, stride;
};

constexpr unsigned bytes = 1024;

template <class T>
__device__ void touch(unsigned action, unsigned char* place, unsigned& sum) {
  T value;
  memset(&value, threadIdx.x + 1, sizeof value);
  if (action == store)
    *reinterpret_cast<T*>(place) = value;  // <- store
  else
    value = *reinterpret_cast<T*>(place);  // <- load
  sum += *reinterpret_cast<unsigned char*>(&value);
}

__device__ void access(const Step& step, unsigned char* memory, unsigned& sum) {
  const unsigned index = threadIdx.x - step.first;
  if (index >= step.count) return;
  unsigned char* place = memory + step.offset + index * step.stride;
  if (step.action == add && step.size == 8)
    atomicAdd(reinterpret_cast<unsigned long long*>(place), 1);  // <- add 8
  else if (step.action == add)
    atomicAdd(reinterpret_cast<unsigned*>(place), 1);  // <- add 4
  else if (step.size == 1)
    touch<char>(step.action, place, sum);
  else if (step.size == 2)
    touch<short>(step.action, place, sum);
  else if (step.size == 4)
    touch<int>(step.action, place, sum);
  else
    touch<long long>(step.action, place, sum);
}

// Without warp barriers, the detector takes more short cuts.
template <bool has_warp_barriers>
__global__ void perform(const Step* steps, unsigned count, unsigned char* global, unsigned* sums) {
  __shared__ __align__(16) unsigned char shared[bytes];
  for (unsigned word = threadIdx.x; word < bytes / 4; word += blockDim.x) reinterpret_cast<int*>(shared)[word] = 0;
  __syncthreads();
  unsigned sum = 0;
  for (unsigned n = 0; n < count; ++n) {
    const Step step = steps[n];
    if (step.block != blockIdx.x) continue;
    if (step.action == block_barrier) {
      __syncthreads();
    } else if (step.action == warp_barrier) {
      if (has_warp_barriers && threadIdx.x / 32 == step.first / 32) __syncwarp();
    } else if (step.shared) {
      access(step, shared, sum);
    } else {
      access(step, global, sum);
    }
  }
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

int main() {
  std::vector<Step> steps;
  bool has_warp_barriers = false;
  FILE* file = fopen("steps.txt", "r");
  for (Step s; fscanf(file, "%u %u %u %u %u %u %u %u", &s.action, &s.block, &s.first, &s.count, &s.shared, &s.offset,
                      &s.size, &s.stride) == 8;) {
    steps.push_back(s);
    has_warp_barriers |= s.action == warp_barrier;
  }
  Step* list;
  unsigned char* global;
  unsigned* sums;
  cudaMalloc(&list, (steps.size() + 1) * sizeof(Step));
  cudaMalloc(&global, bytes);
  cudaMalloc(&sums, 3 * 96 * sizeof(unsigned));
  cudaMemcpy(list, steps.data(), steps.size() * sizeof(Step), cudaMemcpyHostToDevice);
  cudaMemset(global, 0, bytes);
  (has_warp_barriers ? perform<true> : perform<false>)<<<3, 96>>>(list, steps.size(), global, sums);
  return cudaDeviceSynchronize();
}
