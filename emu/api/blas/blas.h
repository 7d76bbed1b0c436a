// What the routines of cuBLAS share: their handle, and the macros that give each its symbols.
#pragma once

#include "api/dense/exports.h"
#include "api/dense/fortran.h"

namespace warpsan::api::blas {

using namespace dense;

// cuBLASLt accepts one of these too.
struct Handle {
  int device = 0;
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;

  // These allow less precision or another order of sums, and we never use the allowance.
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;
  cublasAtomicsMode_t atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  cublasEmulationStrategy_t emulation = CUBLAS_EMULATION_STRATEGY_DEFAULT;
  int multiprocessors = 0;

  [[nodiscard]] Scalar scalar(const void* pointer, Type type) const;

  void queue(Routine routine) const;
  // For a routine that stores a result of `size` bytes. In the host pointer mode the call waits for it.
  void queue(void* result, std::size_t size, const Routine& routine) const;
};

Handle& handle_of(cublasHandle_t handle);
cublasStatus_t status_of(cudaError_t error);

template <class Body>
cublasStatus_t blas_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return status_of(library_call(body, name));
}

}  // namespace warpsan::api::blas

// A routine and its 64-bit form. The arguments after the name are those of WARPSAN_EXPORT.
#define WARPSAN_ROUTINE(name, ...)         \
  WARPSAN_EXPORT(name, #name, __VA_ARGS__) \
  WARPSAN_EXPORT(name##_64, #name "_64", __VA_ARGS__)
#define WARPSAN_ROUTINE_V2(name, ...)           \
  WARPSAN_EXPORT(name##_v2, #name, __VA_ARGS__) \
  WARPSAN_EXPORT(name##_v2_64, #name "_64", __VA_ARGS__)
