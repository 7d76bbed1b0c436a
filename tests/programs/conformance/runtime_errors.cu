// What the runtime returns for ordinary misuse. Every failing call here is deliberate,
// and none faults on the device, so every error is non-sticky.
// expect: clean
// may-warn: api-error
// flags: -arch=sm_90
// seeds: 1
#include <cstdio>
#include <initializer_list>

__device__ int symbol[4];
__global__ void nothing() {}
__global__ void __launch_bounds__(64) bounded() {}
__global__ void store(int *p) { *p = 7; }

// Prints the call's result and whether it was also kept as the last error, which it clears.
static void show(const char *what, cudaError_t e) {
  cudaError_t last = cudaGetLastError();
  printf("%s %d %s last=%d\n", what, (int)e, cudaGetErrorName(e), (int)last);
}
#define LAUNCH(what, ...) do { __VA_ARGS__; show(what, cudaPeekAtLastError()); } while (0)

int main() {
  int host[128] = {}, number = 0, *d, *pinned;
  void *p = nullptr;
  float ms;
  show("malloc", cudaMalloc(&d, 256));
  cudaMemset(d, 0, 256);
  show("malloc.zero", cudaMalloc(&p, 0));
  cudaFree(p);
  show("malloc.huge", cudaMalloc(&p, (size_t)1 << 50));
  show("malloc.null_result", cudaMalloc((void **)nullptr, 16));
  show("malloc_managed.bad_flags", cudaMallocManaged(&p, 16, 0x80));
  show("free.null", cudaFree(nullptr));
  show("free.host_pointer", cudaFree(host));
  show("free.interior", cudaFree(d + 4));
  cudaMalloc(&p, 64);
  cudaFree(p);
  show("free.twice", cudaFree(p));
  show("free_host.pageable", cudaFreeHost(host));
  show("free_host.device_pointer", cudaFreeHost(d));
  cudaMallocHost(&pinned, 64);
  show("free_host", cudaFreeHost(pinned));
  show("host_unregister.unknown", cudaHostUnregister(host));

  show("memcpy.zero_bytes", cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  show("memcpy.null_target", cudaMemcpy(nullptr, host, 16, cudaMemcpyHostToDevice));
  show("memcpy.bad_kind", cudaMemcpy(d, host, 16, (cudaMemcpyKind)7));
  show("memcpy.past_end", cudaMemcpy(d, host, sizeof host, cudaMemcpyHostToDevice));
  show("memcpy2d.narrow_pitch", cudaMemcpy2D(d, 8, host, 16, 16, 2, cudaMemcpyHostToDevice));
  show("memset.null", cudaMemset(nullptr, 0, 16));
  show("memset.past_end", cudaMemset(d, 0, 4096));
  show("symbol.past_end", cudaMemcpyToSymbol(symbol, host, 16, 4));
  show("symbol.unknown", cudaMemcpyToSymbol((const void *)host, host, 4));
  show("symbol.bad_kind", cudaMemcpyToSymbol(symbol, host, 4, 0, cudaMemcpyDeviceToHost));

  show("set_device.999", cudaSetDevice(999));
  show("set_device.negative", cudaSetDevice(-1));
  show("attribute.bad_device", cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 999));

  LAUNCH("launch.1024_threads", nothing<<<1, 1024>>>());
  LAUNCH("launch.1025_threads", nothing<<<1, 1025>>>());
  LAUNCH("launch.32x33_threads", nothing<<<1, dim3(32, 33)>>>());
  LAUNCH("launch.block_z_65", nothing<<<1, dim3(1, 1, 65)>>>());
  LAUNCH("launch.no_threads", nothing<<<1, 0>>>());
  LAUNCH("launch.no_blocks", nothing<<<0, 1>>>());
  LAUNCH("launch.grid_y_65536", nothing<<<dim3(1, 65536), 1>>>());
  LAUNCH("launch.over_bounds", bounded<<<1, 65>>>());
  LAUNCH("launch.shared_48k", nothing<<<1, 1, 48 * 1024>>>());
  LAUNCH("launch.shared_48k_plus_1", nothing<<<1, 1, 48 * 1024 + 1>>>());
  const cudaFuncAttribute optIn = cudaFuncAttributeMaxDynamicSharedMemorySize;
  show("opt_in.1m", cudaFuncSetAttribute(nothing, optIn, 1 << 20));
  show("opt_in.64k", cudaFuncSetAttribute(nothing, optIn, 64 * 1024));
  LAUNCH("launch.shared_64k", nothing<<<1, 1, 64 * 1024>>>());
  show("launch.cooperative_too_large",
       cudaLaunchCooperativeKernel((void *)nothing, dim3(100000), dim3(32), nullptr, 0, 0));

  cudaStream_t stream;
  cudaEvent_t timed, untimed, unused;
  show("stream.bad_flags", cudaStreamCreateWithFlags(&stream, 0x80));
  show("event.bad_flags", cudaEventCreateWithFlags(&timed, 0x80));
  cudaEventCreate(&timed);
  cudaEventCreate(&unused);
  cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming);
  cudaEventRecord(timed);
  cudaEventRecord(untimed);
  cudaDeviceSynchronize();
  show("stream.query_idle", cudaStreamQuery(0));
  show("event.query_unrecorded", cudaEventQuery(unused));
  show("event.wait_unrecorded", cudaStreamWaitEvent(0, unused, 0));
  show("event.elapsed_unrecorded", cudaEventElapsedTime(&ms, timed, unused));
  show("event.elapsed_untimed", cudaEventElapsedTime(&ms, timed, untimed));
  cudaEventDestroy(timed);
  cudaEventDestroy(untimed);
  cudaEventDestroy(unused);

  // A later success leaves the last error alone; a later failure replaces it.
  cudaSetDevice(999);
  store<<<1, 1>>>(d);
  show("last.survives_success", cudaMemcpy(&number, d, sizeof number, cudaMemcpyDeviceToHost));
  printf("last.work_still_ran %d\n", number);
  cudaSetDevice(999);
  cudaMalloc(&p, (size_t)1 << 50);
  show("last.replaced", cudaPeekAtLastError());
  show("last.cleared", cudaPeekAtLastError());

  for (int code : {0, 1, 2, 700, 1023})
    printf("text.%d %s\n", code, cudaGetErrorString((cudaError_t)code));
  show("free", cudaFree(d));
  return 0;
}
