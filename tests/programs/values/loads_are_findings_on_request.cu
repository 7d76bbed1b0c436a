// With uninitialized-load, loading unwritten bytes is enough.
// expect: uninitialized-load
// flags: --checks uninitialized-load
#include "../expect.h"

__global__ void low_byte(unsigned* word, int* out) {
#ifdef FIXED
  *word = 5;
#else
  *reinterpret_cast<unsigned char*>(word) = 5;
#endif
  *out = *word & 255;  // <- here
}

int main() {
  unsigned* word;
  int* out;
  cudaMalloc(&word, sizeof(unsigned));
  cudaMalloc(&out, sizeof(int));
  low_byte<<<1, 1>>>(word, out);
  return finish();
}
