// The host's loop goes one element too far in pinned memory.
// expect: out-of-bounds
// seeds: 1
int main() {
  int* data;
  cudaMallocHost(&data, 10 * sizeof(int));
  for (int i = 0; i <= 10; ++i) data[i] = i;  // <- here
}
