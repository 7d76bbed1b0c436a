// Correct: waits that end after long work, after a bounded number of attempts, or by the clock are no deadlock.
// expect: clean
#include <cstdio>

struct State { int flag, never, gave_up, rounds, in_memory; };

__global__ void slow_producer(State* s) {
  __shared__ int done;
  if (blockIdx.x == 0) {
    while (atomicAdd(&s->flag, 0) == 0) {}
    return;
  }
  // All threads but one see nothing change from round to round.
  int rounds = 0;
  do {
    __syncthreads();
    if (threadIdx.x == 0) done = ++rounds == 2000;
    __syncthreads();
  } while (!done);
  if (threadIdx.x == 0) atomicExch(&s->flag, s->rounds = rounds);
}

__global__ void impatient(State* s) {
  for (int attempt = 0; attempt < 100000 && atomicAdd(&s->never, 0) == 0; ++attempt) {}
  for (const long long start = clock64(); atomicAdd(&s->never, 0) == 0 && clock64() - start < 50000000;) {}
  while (s->in_memory < 50000 && atomicAdd(&s->never, 0) == 0) ++s->in_memory;
  s->gave_up = 1;
}

int main() {
  State* s;
  cudaMallocManaged(&s, sizeof *s);
  *s = {};
  slow_producer<<<2, 64>>>(s);
  impatient<<<1, 1>>>(s);
  puts(cudaDeviceSynchronize() == cudaSuccess && s->rounds == 2000 && s->gave_up == 1 ? "ok" : "wrong");
}
