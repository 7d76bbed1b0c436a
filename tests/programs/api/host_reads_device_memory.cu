// The host follows a pointer from cudaMalloc.
// expect: invalid-pointer
// says: host read of device memory
// seeds: 1
int main() {
  int* data;
  cudaMalloc(&data, 16);
  cudaMemset(data, 0, 16);
  return data[1];  // <- here
}
