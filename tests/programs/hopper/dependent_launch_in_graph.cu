// A captured dependent launch reads its input before it waits. The weights, which nothing in front writes, may be read early.
// expect: stream-race
// flags: -arch=sm_90
#include <cstdio>

__global__ void produce(int* data) { *data = 3; }  // <- here

__global__ void consume(const int* weight, const int* data, int* out) {
  const int factor = *weight;
#ifdef FIXED
  if (threadIdx.x == 0) cudaGridDependencySynchronize();
  __syncthreads();
#endif
  out[threadIdx.x] = factor * *data;  // <- here
}

int main() {
  int* words;
  cudaMallocManaged(&words, 128 * sizeof(int));
  words[0] = 2, words[1] = 0;
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  cudaLaunchAttribute early{cudaLaunchAttributeProgrammaticStreamSerialization};
  early.val.programmaticStreamSerializationAllowed = 1;
  const cudaLaunchConfig_t config{1, 64, 0, stream, &early, 1};

  cudaGraph_t graph;
  cudaGraphExec_t executable;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  produce<<<1, 1, 0, stream>>>(words + 1);
  cudaLaunchKernelEx(&config, consume, words, words + 1, words + 64);
  cudaStreamEndCapture(stream, &graph);
  cudaGraphInstantiate(&executable, graph);
  for (int round = 0; round < 2; ++round) cudaGraphLaunch(executable, stream);
  cudaDeviceSynchronize();
  std::puts(words[127] == 6 ? "ok" : "wrong");
}
