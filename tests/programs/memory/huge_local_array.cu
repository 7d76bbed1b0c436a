// A local array of 64 MiB, where a GPU allows a thread 512 KiB.
// expect: stack-overflow
__global__ void sieve(int* out, int count) {
  int marks[1 << 24];  // <- here
  for (int i = 0; i < count; ++i) marks[i] = i;
  *out = marks[count / 2];
}

int main() {
  int* out;
  cudaMalloc(&out, sizeof(int));
  sieve<<<1, 1>>>(out, 1 << 24);
  return cudaDeviceSynchronize() == cudaSuccess;
}
