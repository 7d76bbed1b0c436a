// A kernel writes host memory that was registered for reading only.
// expect: invalid-pointer
#include <cstdio>
#include <cstdlib>

__global__ void increment(int* word) {
  *word += 1;  // <- here
}

int main() {
  int* word = static_cast<int*>(calloc(1, sizeof(int)));
#ifdef FIXED
  cudaHostRegister(word, sizeof(int), cudaHostRegisterDefault);
#else
  cudaHostRegister(word, sizeof(int), cudaHostRegisterReadOnly);
#endif
  increment<<<1, 1>>>(word);
  puts(cudaDeviceSynchronize() == cudaSuccess && *word == 1 ? "ok" : "wrong");
}
