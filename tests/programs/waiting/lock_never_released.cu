// One path leaves the lock taken. The others wait with a back-off and a count of attempts, which is no progress.
// expect: deadlock
#include <cstdio>

struct State { int lock, done, attempts; };

__global__ void work(State* s) {
  int attempts = 0;
  for (unsigned pause = 8; atomicCAS(&s->lock, 0, 1) != 0; pause *= 2, ++attempts) __nanosleep(pause);  // <- here
  __threadfence();
  s->attempts += attempts;
#ifndef FIXED
  if (s->done == 5) return;
#endif
  s->done += 1;
  __threadfence();
  atomicExch(&s->lock, 0);
}

int main() {
  State* s;
  cudaMallocManaged(&s, sizeof *s);
  *s = {};
  work<<<4, 8>>>(s);
  puts(cudaDeviceSynchronize() == cudaSuccess && s->done == 32 ? "ok" : "wrong");
}
