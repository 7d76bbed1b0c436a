// What the device runtime answers, and in which order its streams run children.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90 -rdc=true
// seeds: 1
#include "show.h"

__device__ int digits;
__global__ void append(int digit) { digits = digits * 10 + digit; }
__global__ void nested(int depth) {
  digits = digits * 10 + depth;
  if (depth > 1) nested<<<1, 1>>>(depth - 1);
}

__global__ void in_order() {
  cudaStream_t first, second;
  cudaEvent_t event;
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(8);
  append<<<1, 1, 0, cudaStreamTailLaunch>>>(9);
  cudaStreamCreateWithFlags(&first, cudaStreamNonBlocking);
  cudaStreamCreateWithFlags(&second, cudaStreamNonBlocking);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);
  nested<<<1, 1, 0, first>>>(3);
  cudaEventRecord(event, first);
  cudaStreamWaitEvent(second, event);
  append<<<1, 1, 0, second>>>(7);
}

#define LAUNCH(...) (__VA_ARGS__, printf("%s: %s\n", #__VA_ARGS__, cudaGetErrorName(cudaGetLastError())))

__global__ void misuse(int* data) {
  cudaStream_t stream;
  cudaEvent_t event;
  void* pointer;
  int number;
  LAUNCH(append<<<0, 1>>>(0));
  LAUNCH(append<<<1, 2048>>>(0));
  LAUNCH(append<<<1, 1, 1 << 20>>>(0));
  SHOW(cudaStreamCreateWithFlags(&stream, cudaStreamDefault));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDefault));
  SHOW(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
  SHOW(cudaEventRecord(event, cudaStreamFireAndForget));
  SHOW(cudaEventRecord(event, cudaStreamTailLaunch));
  SHOW(cudaMalloc(&pointer, 1 << 30));
  SHOW(cudaMalloc(&pointer, 0));
  SHOW(cudaMalloc(&pointer, 16));
  SHOW(cudaFree(pointer));
  SHOW(cudaMemcpyAsync(data, data + 1, 4, cudaMemcpyHostToDevice));
  SHOW(cudaMemcpyAsync(data, data + 1, 4, cudaMemcpyDefault));
  SHOW(cudaMemsetAsync(data, 0, 4));
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
  VALUE(number);
  SHOW(cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 9));
}

int main() {
  int result, *data;
  cudaMalloc(&data, 8);
  cudaMemset(data, 0, 8);
  in_order<<<1, 1>>>();
  SHOW(cudaMemcpyFromSymbol(&result, digits, sizeof result));
  VALUE(result);
  misuse<<<1, 1>>>(data);
  const cudaError_t status = cudaDeviceSynchronize();
  SHOW(status);
}
