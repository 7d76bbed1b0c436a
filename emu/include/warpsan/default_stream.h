// With CUDA_API_PER_THREAD_DEFAULT_STREAM, makes stream 0 mean cudaStreamPerThread, in the whole program.
#pragma once

#ifdef __cplusplus
extern "C" {
#endif

void __warpsan_use_per_thread_streams(void);

#if defined(CUDA_API_PER_THREAD_DEFAULT_STREAM) && !defined(__CUDA_ARCH__)
__attribute__((constructor(101))) static void __warpsan_choose_default_stream(void) {
  __warpsan_use_per_thread_streams();
}
#endif

#ifdef __cplusplus
}
#endif
