// A kernel that calls a device function of another file through a pointer. Its own file writes nothing.
using Function = void (*)(int*);

__global__ void apply(Function function, int* word) { function(word); }

void launch(const Function& symbol) {
  Function function;
  cudaMemcpyFromSymbol(&function, symbol, sizeof function);
  int* word;
  cudaMalloc(&word, sizeof(int));
  apply<<<1, 32>>>(function, word);
  cudaDeviceSynchronize();
}
