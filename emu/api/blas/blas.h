// What the cuBLAS routines share: their handle, the shapes of their operands, and the system's BLAS.
#pragma once

#include <type_traits>

#include "api/library/operands.h"
#include "include/libraries/cublas_functions.h"

namespace warpsan::api::blas {

using namespace library;

// These check their arguments. `name` is that of the stride.
Shape vector(int n, int increment);
Shape matrix(int rows, int columns, int stride, const char* name, cublasOperation_t op = CUBLAS_OP_N);
Shape triangle(int n, int stride, const char* name, cublasFillMode_t fill,
               cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT);

struct Handle {
  int device = 0;
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;
  cublasMath_t math_mode = CUBLAS_DEFAULT_MATH;

  [[nodiscard]] Scalar scalar(const void* pointer, std::size_t size) const;
  template <class T>
  [[nodiscard]] Scalar scalar(const T* pointer) const {
    return scalar(pointer, sizeof(T));
  }

  void queue(Routine routine) const;

  // For a routine with a result. In the host pointer mode the call waits for it.
  template <class T, class Compute>
  void queue(T* result, Compute compute) const {
    if (pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
      return queue([=](Operands& use) { *use.write(result, {1, 1, 1}, "the result") = compute(use); });
    }
    require_host_pointer(result, "the result");
    run_now([=](Operands& use) { *result = compute(use); });
  }

 private:
  static void require_host_pointer(const void* pointer, const char* name);
  void run_now(Routine routine) const;
};

Handle& handle_of(cublasHandle_t handle);
cublasStatus_t status_of(cudaError_t error);

// The frame of a cuBLAS function that takes a handle.
template <class Body>
cublasStatus_t with_handle(cublasHandle_t handle, const Body& body, const char* name = __builtin_FUNCTION()) {
  return status_of(library_call([&] { body(handle_of(handle)); }, name));
}

// The values of CBLAS's enums.
inline constexpr int column_major = 102;
inline int cblas(cublasOperation_t op) { return op == CUBLAS_OP_N ? 111 : 112; }
inline int cblas(cublasFillMode_t fill) { return fill == CUBLAS_FILL_MODE_UPPER ? 121 : 122; }
inline int cblas(cublasDiagType_t diagonal) { return diagonal == CUBLAS_DIAG_NON_UNIT ? 131 : 132; }
inline int cblas(cublasSideMode_t side) { return side == CUBLAS_SIDE_LEFT ? 141 : 142; }

void* find_system_routine(char precision, const char* name);

// Calls cblas_s<name> or cblas_d<name>. The arguments must have exactly the types of its parameters.
template <class T, class Result = void, class... Arguments>
Result system_blas(const char* name, Arguments... arguments) {
  void* routine = find_system_routine(std::is_same_v<T, float> ? 's' : 'd', name);
  return reinterpret_cast<Result (*)(Arguments...)>(routine)(arguments...);
}

}  // namespace warpsan::api::blas
