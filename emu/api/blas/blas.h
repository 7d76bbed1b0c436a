// What the cuBLAS routines share: their place in a stream, the checks of their operands, and the system's
// BLAS.
//
// Invariant: a routine gets at device memory only through Operands, which checks each access as a kernel's
// would be checked and adds it to the footprint. So the BLAS never sees a bad pointer.
#pragma once

#include <array>
#include <cstring>
#include <functional>
#include <type_traits>

#include "include/libraries/cublas_functions.h"
#include "runtime/context/call.h"
#include "streams/work.h"

namespace warpsan::api::blas {

using namespace runtime;

// The elements of a column-major matrix that a routine touches. A vector is one row.
struct Shape {
  enum class Part : std::uint8_t { all, lower, upper };

  int rows;
  int columns;
  std::size_t stride;  // Between columns, in elements.
  Part part = Part::all;
  bool without_diagonal = false;
};

// These check their arguments. `name` is that of the stride.
Shape vector(int n, int increment);
Shape matrix(int rows, int columns, int stride, const char* name, cublasOperation_t op = CUBLAS_OP_N);
Shape triangle(int n, int stride, const char* name, cublasFillMode_t fill,
               cublasDiagType_t diagonal = CUBLAS_DIAG_NON_UNIT);

// alpha or beta: a value taken at the call, or a pointer that is followed when the routine runs.
struct Scalar {
  const void* on_device = nullptr;
  alignas(double) std::array<std::byte, sizeof(double)> value{};
};

class Operands {
 public:
  Operands(const Actor& routine, Step& step) : routine_(routine), step_(step) {}

  // `flags` are from abi::access. A bad access is reported, and ends the routine with an exception.
  void touch(const void* first, std::size_t element_size, const Shape& shape, std::uint32_t flags,
             const char* name);

  template <class T>
  const T* read(const T* first, const Shape& shape, const char* name) {
    touch(first, sizeof(T), shape, abi::access::reads, name);
    return first;
  }

  // For the routines that read nothing which they would multiply by zero.
  template <class T>
  const T* read_unless_zero(T factor, const T* first, const Shape& shape, const char* name) {
    return factor != 0 ? read(first, shape, name) : first;
  }

  template <class T>
  T* write(T* first, const Shape& shape, const char* name, bool reads_first = false) {
    touch(first, sizeof(T), shape, abi::access::writes | (reads_first ? abi::access::reads : 0), name);
    return first;
  }

  template <class T>
  T* update(T* first, const Shape& shape, const char* name) {
    return write(first, shape, name, true);
  }

  template <class T>
  T value(const Scalar& scalar) {
    if (scalar.on_device) return *read(static_cast<const T*>(scalar.on_device), {1, 1, 1}, "a scalar");
    T value;
    std::memcpy(&value, scalar.value.data(), sizeof value);
    return value;
  }

 private:
  const Actor& routine_;
  Step& step_;
};

using Routine = std::function<void(Operands&)>;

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
