// Correct: the usual ways to pass data between threads of one launch.
// expect: clean
#include <cstdio>

constexpr int kBlocks = 12, kThreads = 64;
struct State { int lock, total, ticket, partial[kBlocks * kThreads], sum, flag, data, copy; };

__global__ void locked(State* s) {
  while (atomicCAS(&s->lock, 0, 1) != 0) {}
  __threadfence();
  s->total += 1;
  __threadfence();
  *static_cast<volatile int*>(&s->lock) = 0;
}

// One thread takes the ticket for its block, between barriers, and the last block resets the counter.
__global__ void last_block(State* s) {
  __shared__ bool last;
  s->partial[blockIdx.x * kThreads + threadIdx.x] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0) last = atomicAdd(&s->ticket, 1) == kBlocks - 1;
  __syncthreads();
  if (!last) return;
  __threadfence();
  for (int block = 0; block < kBlocks; ++block) atomicAdd(&s->sum, s->partial[block * kThreads + threadIdx.x]);
  if (threadIdx.x == 1) s->ticket = 0;
}

// A volatile read needs no second fence, also in a thread that only heard of the flag through a barrier.
__global__ void volatile_reader(State* s) {
  __shared__ int seen;
  if (blockIdx.x == 1) {
    if (threadIdx.x != 5) return;
    s->data = 9;
    __threadfence();
    atomicExch(&s->flag, 1);
    return;
  }
  do {
    __syncthreads();
    if (threadIdx.x == 0) seen = *static_cast<volatile int*>(&s->flag);
    __syncthreads();
  } while (seen == 0);
  if (threadIdx.x == 40) s->copy = *static_cast<volatile int*>(&s->data);
}

int main() {
  State* s;
  cudaMallocManaged(&s, sizeof *s);
  *s = {};
  locked<<<4, kThreads>>>(s);
  last_block<<<kBlocks, kThreads>>>(s);
  volatile_reader<<<2, kThreads>>>(s);
  cudaDeviceSynchronize();
  puts(s->total == 4 * kThreads && s->sum == kBlocks * kThreads && s->ticket == 0 && s->copy == 9 ? "ok" : "wrong");
}
