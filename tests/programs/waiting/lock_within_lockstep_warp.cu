// Before sm_70 the lane that wins a lock waits for the losers to leave the loop, and so never unlocks.
// expect: deadlock
// flags: -arch=sm_60
// says: lockstep
#include <cstdio>

struct State { int lock, total; };

__device__ void add_and_unlock(State* s) {
  __threadfence();
  s->total += 1;
  __threadfence();
  atomicExch(&s->lock, 0);
}

__global__ void add(State* s) {
#ifdef FIXED
  for (bool done = false; !done;)
    if ((done = atomicCAS(&s->lock, 0, 1) == 0)) add_and_unlock(s);
#else
  while (atomicCAS(&s->lock, 0, 1) != 0) {}  // <- here
  add_and_unlock(s);
#endif
}

int main() {
  State* s;
  cudaMallocManaged(&s, sizeof *s);
  *s = {};
  add<<<2, 64>>>(s);
  puts(cudaDeviceSynchronize() == cudaSuccess && s->total == 128 ? "ok" : "wrong");
}
