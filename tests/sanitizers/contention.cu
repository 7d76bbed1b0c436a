// Grids long enough for every worker to take part, whose blocks all meet on the same few words. The argument says
// how they go wrong, if at all. Two host threads launch them.
#include <string>
#include <thread>

constexpr int blocks = 128;
constexpr int threads = 32;
constexpr int words = 64;

struct Memory {
  int input[words];
  int counters[words];
  int contested[words];
  char bytes[blocks * threads];
};

__global__ void meet(Memory* m, bool races, bool fails) {
  __shared__ int tile[threads];
  const int word = (blockIdx.x + threadIdx.x) % words;
  tile[threadIdx.x] = m->input[word];
  __syncthreads();
  atomicAdd(&m->counters[word], tile[threads - 1 - threadIdx.x]);
  m->bytes[threadIdx.x * blocks + blockIdx.x] = 1;
  if (races) m->contested[word] += 1;
  if (fails && blockIdx.x % 8 == 0 && threadIdx.x == 7) m[1].input[0] = 1;
  __syncthreads();
}

int main(int argc, char** argv) {
  const std::string fault = argc > 1 ? argv[1] : "";
  const auto launch = [&] {
    Memory* memory;
    cudaMalloc(&memory, sizeof *memory);
    cudaMemsetAsync(memory, 0, offsetof(Memory, bytes), cudaStreamPerThread);
    for (int round = 0; round < 2; ++round)
      meet<<<blocks, threads, 0, cudaStreamPerThread>>>(memory, fault == "races", fault == "fails");
    cudaStreamSynchronize(cudaStreamPerThread);
    cudaFree(memory);
  };
  std::thread other(launch);
  launch();
  other.join();
}
