/* CUDA's qualifiers. They are attributes where clang compiles CUDA, and vanish in plain C and C++. */
#ifndef __HOST_DEFINES_H__
#define __HOST_DEFINES_H__

#if defined(__CUDA__)

#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

#if __has_attribute(warpsan_host)
#define __host__ __attribute__((host, warpsan_host)) /* Also for deduction guides. */
#else
#define __host__ __attribute__((host))
#endif
#define __device__ __attribute__((device))
#define __global__ __attribute__((global))
#if __has_attribute(warpsan_shared)
#define __shared__ __attribute__((shared, warpsan_shared)) /* Also for objects with constructors. */
#else
#define __shared__ __attribute__((shared))
#endif
#define __constant__ __attribute__((constant))
/* Clang ignores its own `managed` attribute in CUDA; an annotation reaches the IR. */
#define __managed__ __attribute__((device, annotate("warpsan.managed")))
#define __launch_bounds__(...) __attribute__((launch_bounds(__VA_ARGS__)))
#define __cluster_dims__(...) __attribute__((annotate("warpsan.cluster", ##__VA_ARGS__)))

/* nvcc swaps a device lambda for a stand-in on the host, and libraries ask whether it did. Clang never does.
 */
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false

#else

/* Libraries that also build without CUDA define some of these themselves. */
#ifndef __host__
#define __host__
#endif
#ifndef __device__
#define __device__
#endif
#ifndef __global__
#define __global__
#endif
#define __shared__
#define __constant__
#define __managed__
#define __launch_bounds__(...)
#define __cluster_dims__(...)

#endif

/* Hints to NVIDIA's code generator, which change no result. */
#define __grid_constant__
#define __maxnreg__(registers)
#define __inline_hint__
#define __nv_pure__
#define __device_builtin__
#define __cudart_builtin__

#ifndef __forceinline__
#define __forceinline__ __inline__ __attribute__((always_inline))
#endif
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)
#define __no_return__ __attribute__((noreturn))

#define CUDARTAPI
#define CUDARTAPI_CDECL

/* Our own wrappers. They keep their debug information: a finding names the one that the user called. */
#define WARPSAN_DEVICE __device__ __forceinline__
#define WARPSAN_HOST_DEVICE __host__ __device__ __forceinline__

#endif
