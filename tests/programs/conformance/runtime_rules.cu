// What the runtime refuses, and the macros of an architecture-specific build.
// expect: clean
// may-warn: api-error
// flags: -gencode=arch=compute_90a,code=sm_90a -lcublas
#include <cublas_v2.h>

#include <cstdio>

#define SHOW(call) (printf("%s -> %s\n", #call, cudaGetErrorName(call)), cudaGetLastError())

__global__ void allocate(int** out) {
  *out = static_cast<int*>(malloc(sizeof(int)));
  **out = 5;
}

__global__ void macros() {
#if defined(__CUDA_ARCH_FEAT_SM90_ALL) && defined(__CUDA_ARCH_SPECIFIC__)
  printf("specific to %d, list %d\n", __CUDA_ARCH_SPECIFIC__, __CUDA_ARCH_LIST__);
#endif
}

int main() {
  cudaStream_t stream;
  cudaStreamCreate(&stream);
  char* managed;
  cudaMallocManaged(&managed, 1 << 20);
  SHOW(cudaStreamAttachMemAsync(stream, managed, 4096, cudaMemAttachSingle));
  SHOW(cudaStreamAttachMemAsync(0, managed, 0, cudaMemAttachSingle));

  cudaGraph_t graph;
  cudaStreamCaptureStatus status;
  cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
  SHOW(cudaStreamIsCapturing(cudaStreamLegacy, &status));
  SHOW(cudaStreamGetCaptureInfo(cudaStreamLegacy, &status));
  SHOW(cudaStreamEndCapture(stream, &graph));

  int** onHeap = reinterpret_cast<int**>(managed);
  int value = 0;
  allocate<<<1, 1>>>(onHeap);
  macros<<<1, 1>>>();
  cudaDeviceSynchronize();
  SHOW(cudaMemcpy(&value, *onHeap, sizeof value, cudaMemcpyDeviceToHost));
  SHOW(cudaDeviceSetLimit(cudaLimitMallocHeapSize, 64 << 20));
  SHOW(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 4 << 20));

  cublasHandle_t handle;
  cublasCreate_v2(&handle);
  char* bytes;
  cudaMalloc(&bytes, 1 << 20);
  cudaMemset(bytes, 0, 1 << 20);
  printf("workspace %d\n", cublasSetWorkspace(handle, bytes + 4096, 1 << 16));
  const int one = 1, zero = 0;
  printf("int8 with lda 3: %d\n", cublasGemmEx(handle, CUBLAS_OP_T, CUBLAS_OP_N, 3, 3, 3, &one, bytes, CUDA_R_8I, 3, bytes, CUDA_R_8I, 3,
                                              &zero, bytes + 256, CUDA_R_32I, 3, CUBLAS_COMPUTE_32I, CUBLAS_GEMM_DEFAULT));
}
