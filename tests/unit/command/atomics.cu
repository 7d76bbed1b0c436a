// Race-free programs whose atomics meet in no fixed order on a GPU. The argument names one. It prints the raw
// bits of its results, and fails if a total that no order can change is wrong.
#include <cstdio>
#include <cstring>
#include <map>
#include <string>

constexpr int blocks = 24;
constexpr int threads = 64;
constexpr unsigned total = blocks * threads;

struct Results {
  double wide_sum;
  float sum;
  unsigned count;  // Every program brings it to `total`.
  unsigned word;
  int lowest, highest;
  unsigned last_block;
  unsigned list[total];
};

__device__ unsigned id() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ unsigned scrambled() { return id() * 2654435761U; }
// Of both signs and many magnitudes, so that the order of a sum shows in its rounding.
__device__ float term() { return static_cast<int>(scrambled()) / (3.0F + id() * id()); }

__global__ void float_sum(Results* r) { atomicAdd(&r->sum, term()); }

__global__ void sums(Results* r) {
  atomicAdd(&r->sum, term());
  atomicAdd(&r->wide_sum, term() / 7.0);
  atomicAdd(&r->count, 1);
}

__global__ void append(Results* r) { r->list[atomicAdd(&r->count, 1)] = id(); }

__global__ void ranks(Results* r) {
  __shared__ unsigned taken, first;
  if (threadIdx.x == 0) taken = 0;
  __syncthreads();
  const unsigned rank = atomicAdd(&taken, 1);
  __syncthreads();
  if (threadIdx.x == 0) first = atomicAdd(&r->count, taken);
  __syncthreads();
  r->list[first + rank] = id();
}

__global__ void exchange(Results* r) {
  r->list[id()] = atomicExch(&r->word, id());
  atomicAdd(&r->count, 1);
}

__global__ void compare_and_swap(Results* r) {
  for (unsigned guess = 0, seen; (seen = atomicCAS(&r->word, guess, guess * 31 + id())) != guess;)
    guess = seen;
  atomicAdd(&r->count, 1);
}

__global__ void lock(Results* r) {
  if (threadIdx.x % 16 != 0) return;
  while (atomicCAS(&r->word, 0, 1) != 0) continue;
  __threadfence();
  r->list[r->count] = id();
  r->count += 16;
  __threadfence();
  atomicExch(&r->word, 0);
}

__global__ void last_block(Results* r) {
  __shared__ unsigned arrived;
  if (threadIdx.x == 0) arrived = 0;
  __syncthreads();
  atomicAdd(&arrived, 1);
  __syncthreads();
  if (threadIdx.x != 0) return;
  r->list[blockIdx.x] = arrived;
  __threadfence();
  if (atomicInc(&r->word, blocks) != blocks - 1) return;
  __threadfence();
  for (int block = 0; block < blocks; ++block) r->count += r->list[block];
  r->last_block = blockIdx.x;
}

// Maximum and minimum on one word do not commute, though nobody reads what they return.
__global__ void extremes(Results* r) {
  const int value = static_cast<int>(scrambled());
  atomicMin(&r->lowest, value);
  atomicMax(&r->highest, value);
  atomicMax(&r->list[threadIdx.x], scrambled());
  atomicMin(&r->list[(threadIdx.x + 1) % threads], scrambled());
  atomicAdd(&r->count, 1);
}

__global__ void print_and_allocate(Results* r) {
  if (threadIdx.x % 32 != 0) return;
  void* memory = malloc(16 + id());
  printf("%u %p\n", id(), memory);
  if (memory != nullptr) atomicAdd(&r->count, 32);
  free(memory);
}

void two_streams(Results* r) {
  cudaStream_t streams[2];
  for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
  for (int part = 0; part < 8; ++part) append<<<blocks / 8, threads, 0, streams[part % 2]>>>(r);
  for (cudaStream_t stream : streams) float_sum<<<blocks, threads, 0, stream>>>(r);
}

int main(int argc, char** argv) {
  const std::map<std::string, void (*)(Results*)> kernels{{"sums", sums},
                                                          {"append", append},
                                                          {"ranks", ranks},
                                                          {"exchange", exchange},
                                                          {"lock", lock},
                                                          {"compare_and_swap", compare_and_swap},
                                                          {"extremes", extremes},
                                                          {"last_block", last_block},
                                                          {"print_and_allocate", print_and_allocate}};
  const std::string name = argc > 1 ? argv[1] : "";
  Results* device;
  cudaMalloc(&device, sizeof *device);
  cudaMemset(device, 0, sizeof *device);
  if (name == "two_streams")
    two_streams(device);
  else
    kernels.at(name)<<<blocks, threads>>>(device);

  Results results;
  if (cudaMemcpy(&results, device, sizeof results, cudaMemcpyDeviceToHost) != cudaSuccess) return 1;
  unsigned words[sizeof results / sizeof(unsigned)];
  std::memcpy(words, &results, sizeof words);
  for (const unsigned word : words) std::printf("%x ", word);
  return results.count != total;
}
