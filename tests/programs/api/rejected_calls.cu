// Each rejected call returns CUDA's code, and its warning says what was wrong.
// expect: api-error
// says: the source is ordinary host memory, but the direction says that it is on the device
// says: which was freed at
// says: the stream was destroyed or never created
// says: has 2048 threads
// says: its mode is not cudaStreamCaptureModeRelaxed
// seeds: 1
#include "check.h"

__global__ void nothing() {}

int main() {
  int host = 0, *data;
  cudaGraph_t graph;
  OK(cudaMalloc(&data, 4));
  CHECK(cudaMemcpy(data, &host, 4, cudaMemcpyDeviceToHost) == cudaErrorInvalidValue);  // <- here
  OK(cudaFree(data));
  CHECK(cudaMemcpy(data, &host, 4, cudaMemcpyHostToDevice) == cudaErrorInvalidValue);  // <- here
  nothing<<<1, dim3(1024, 2)>>>();                                                     // <- here
  CHECK(cudaGetLastError() == cudaErrorInvalidValue);

  const cudaStream_t stream = new_stream();
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  CHECK(cudaMalloc(&data, 4) == cudaErrorStreamCaptureUnsupported);  // <- here
  CHECK(cudaStreamEndCapture(stream, &graph) == cudaErrorStreamCaptureInvalidated);
  OK(cudaStreamDestroy(stream));
  CHECK(cudaStreamSynchronize(stream) == cudaErrorInvalidResourceHandle);  // <- here
  return report();
}
