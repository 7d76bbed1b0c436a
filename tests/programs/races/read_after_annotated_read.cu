// A thread reads a word twice, and only the first read is annotated. The second still races.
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
  seen[0] = WARPSAN_DELIBERATE_RACE(word);
#ifndef FIXED
  seen[1] = word;  // <- here
#endif
}

int main() {
  read_twice<<<2, 1>>>();
  return finish();
}
