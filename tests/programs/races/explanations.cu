// Each race is explained by the piece that is missing.
// expect: data-race
// says: the write at line 14 is not released: no __threadfence() before the atomicExch at line 17
// says: the write at line 14 is released but not acquired: no __threadfence() after the atomicAdd at line 19
// says: the fence at line 16 has block scope, but the other thread is in block (1,0,0)
#include <cstdio>

struct State { int data[3], flag[3], copy; };
enum Fault { no_release, no_acquire, narrow_release };

template <Fault fault>
__global__ void pass(State* s) {
  if (blockIdx.x == 0) {
    s->data[fault] = 1;
    if (fault == no_acquire) __threadfence();
    if (fault == narrow_release) __threadfence_block();
    atomicExch(&s->flag[fault], 1);
  } else {
    while (atomicAdd(&s->flag[fault], 0) == 0) {}
    if (fault != no_acquire) __threadfence();
    if (fault == no_release) s->copy = s->data[fault];
    if (fault == no_acquire) s->copy = s->data[fault];
    if (fault == narrow_release) s->copy = s->data[fault];
  }
}

int main() {
  State* s;
  cudaMalloc(&s, sizeof *s);
  cudaMemset(s, 0, sizeof *s);
  pass<no_release><<<2, 1>>>(s);
  pass<no_acquire><<<2, 1>>>(s);
  pass<narrow_release><<<2, 1>>>(s);
  return cudaDeviceSynchronize();
}
