// A thread reads a word twice, and only the second read is annotated. The first still races.
// expect: data-race
// seeds: 8
#include <warpsan/annotations.h>

#include "../expect.h"

__device__ int word, seen[2];

__global__ void read_twice() {
  if (blockIdx.x == 1) {
    word = 5;  // <- here
    return;
  }
#ifndef FIXED
  seen[0] = word;  // <- here
#endif
  seen[1] = WARPSAN_DELIBERATE_RACE(word);
}

int main() {
  read_twice<<<2, 1>>>();
  return finish();
}
