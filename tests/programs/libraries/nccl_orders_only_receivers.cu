// A broadcast orders what its root did before it, but not what a receiver did.
// expect: stream-race
// flags: --devices 3 -lnccl
// seeds: 1
#include "parts/nccl_ranks.h"

__global__ void store(int* word) { *word = 5; }  // <- here
__global__ void load(const int* word, int* out) { *out = *word; }  // <- here

int main() {
  start_all();
#ifdef FIXED
  Rank &writer = ranks[0], &reader = ranks[1];
#else
  Rank &writer = ranks[1], &reader = ranks[0];
#endif
  cudaSetDevice(writer.number);
  store<<<1, 1, 0, writer.stream>>>(ranks[2].in);
  in_group([](Rank& r) { ncclBcast(r.out, 1, ncclInt, 0, r.comm, r.stream); });
  cudaSetDevice(reader.number);
  load<<<1, 1, 0, reader.stream>>>(ranks[2].in, reader.in);
  wait_for_all();
  EXPECT(reader.in[0] == 5);
  return finish();
}
