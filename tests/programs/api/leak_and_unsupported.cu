// Memory that is never freed, and a function that is declared but not modelled.
// expect: leak unsupported
// flags: --checks leak
// says: warpsan does not model cudaIpcGetMemHandle
// seeds: 1
int main() {
  int* data;
  cudaIpcMemHandle_t handle;
  cudaMalloc(&data, 64);               // <- here
  cudaIpcGetMemHandle(&handle, data);  // <- here
}
