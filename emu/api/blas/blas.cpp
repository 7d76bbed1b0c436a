#include "api/blas/blas.h"

#include <algorithm>
#include <utility>

#include "api/library/backing_library.h"
#include "runtime/context/context.h"

namespace warpsan::api::blas {
namespace {

constexpr const char* host_mode = "the handle's pointer mode is CUBLAS_POINTER_MODE_HOST";

struct LibraryState {
  Handles<cublasHandle_t, Handle> handles{"cuBLAS handle"};
};

Handles<cublasHandle_t, Handle>& handles() { return context().state_of<LibraryState>().handles; }

const BackingLibrary& system_library() {
  static const auto* const blas =
      new BackingLibrary("the system's BLAS", "libopenblas0",
                         {"libopenblas.so.0", "libblas.so.3", "libcblas.so.3"}, "cblas_sgemm");
  return *blas;
}

cublasStatus_t transfer(int rows, int columns, int size, const void* from, int from_stride, void* to,
                        int to_stride, cudaMemcpyKind kind, AsyncIn stream,
                        const char* name = __builtin_FUNCTION()) {
  const auto copy = [&] {
    require(rows >= 0 && columns >= 0 && size > 0 && from_stride > 0 && to_stride > 0,
            "a count is negative, or a size or a stride is not positive");
    const std::size_t bytes = size;
    issue(Copy{{to, to_stride * bytes},
               {from, from_stride * bytes},
               {rows * bytes, static_cast<std::size_t>(columns), 1},
               kind},
          stream);
  };
  return status_of(library_call(copy, name));
}

struct StatusWords {
  cublasStatus_t status;
  const char* name;
  const char* text;
};

StatusWords words_for(cublasStatus_t status) {
  constexpr StatusWords known[] = {
      {CUBLAS_STATUS_SUCCESS, "CUBLAS_STATUS_SUCCESS", "success"},
      {CUBLAS_STATUS_NOT_INITIALIZED, "CUBLAS_STATUS_NOT_INITIALIZED", "the handle is not valid"},
      {CUBLAS_STATUS_ALLOC_FAILED, "CUBLAS_STATUS_ALLOC_FAILED", "out of memory"},
      {CUBLAS_STATUS_INVALID_VALUE, "CUBLAS_STATUS_INVALID_VALUE", "invalid argument"},
      {CUBLAS_STATUS_EXECUTION_FAILED, "CUBLAS_STATUS_EXECUTION_FAILED", "the device has failed"},
      {CUBLAS_STATUS_NOT_SUPPORTED, "CUBLAS_STATUS_NOT_SUPPORTED", "not supported"}};
  const StatusWords* found = std::ranges::find(known, status, &StatusWords::status);
  return found != std::end(known) ? *found : StatusWords{status, "<unknown>", "<unknown>"};
}

}  // namespace

Shape vector(int n, int increment) {
  return {1, std::max(n, 0), static_cast<std::size_t>(std::abs(std::int64_t{increment}))};
}

Shape matrix(int rows, int columns, int stride, const char* name, cublasOperation_t op) {
  require_enumerator(op, CUBLAS_OP_C, "cublasOperation_t");
  require(rows >= 0 && columns >= 0, "a matrix cannot have {} rows and {} columns", rows, columns);
  if (op != CUBLAS_OP_N) std::swap(rows, columns);
  require(stride >= std::max(rows, 1), "{} is {}, and the matrix has {} rows as it is stored, by columns",
          name, stride, rows);
  return {rows, columns, static_cast<std::size_t>(stride)};
}

Shape triangle(int n, int stride, const char* name, cublasFillMode_t fill, cublasDiagType_t diagonal) {
  require_enumerator(fill, CUBLAS_FILL_MODE_UPPER, "triangle");
  require_enumerator(diagonal, CUBLAS_DIAG_UNIT, "cublasDiagType_t");
  Shape shape = matrix(n, n, stride, name);
  shape.part = fill == CUBLAS_FILL_MODE_LOWER ? Shape::Part::lower : Shape::Part::upper;
  shape.without_diagonal = diagonal == CUBLAS_DIAG_UNIT;
  return shape;
}

Scalar Handle::scalar(const void* pointer, std::size_t size) const {
  require(pointer != nullptr, "the pointer to a scalar is null");
  if (pointer_mode == CUBLAS_POINTER_MODE_DEVICE) return {pointer};
  return host_scalar(pointer, size, host_mode);
}

void Handle::require_host_pointer(const void* pointer, const char* name) {
  library::require_host_pointer(pointer, name, host_mode);
}

void Handle::queue(Routine routine) const {
  system_library().require_loaded();
  library::queue(stream, std::move(routine));
}

void Handle::run_now(Routine routine) const {
  system_library().require_loaded();
  library::run_now(stream, std::move(routine));
}

Handle& handle_of(cublasHandle_t handle) { return *handles()[handle]; }

cublasStatus_t status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return CUBLAS_STATUS_SUCCESS;
    case cudaErrorInvalidResourceHandle:
      return CUBLAS_STATUS_NOT_INITIALIZED;
    case cudaErrorMemoryAllocation:
      return CUBLAS_STATUS_ALLOC_FAILED;
    case cudaErrorInvalidValue:
    case cudaErrorInvalidPitchValue:
      return CUBLAS_STATUS_INVALID_VALUE;
    case cudaErrorNotSupported:
      return CUBLAS_STATUS_NOT_SUPPORTED;
    default:
      return CUBLAS_STATUS_EXECUTION_FAILED;
  }
}

void* find_system_routine(char precision, const char* name) {
  return system_library().find(fmt::format("cblas_{}{}", precision, name).c_str());
}

}  // namespace warpsan::api::blas

using namespace warpsan::api;
using namespace warpsan::api::blas;

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return status_of(library_call([&] {
    cublasHandle_t& result = deref(handle);
    result = handles().add(std::make_shared<Handle>(Handle{current_device()}));
  }));
}

// It waits for the device, as NVIDIA's does.
cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return status_of(library_call(
      [&] { context().scheduler.wait(device_at(handles().remove(handle)->device).queues.all); }));
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  return status_of(library_call([&] { deref(version) = CUBLAS_VERSION; }));
}

cublasStatus_t cublasSetStream_v2(cublasHandle_t handle, cudaStream_t stream) {
  return with_handle(handle, [&](Handle& h) { h.stream = stream; });
}

// The routines here need no workspace, so it is only checked.
cublasStatus_t cublasSetWorkspace_v2(cublasHandle_t handle, void* workspace, size_t size) {
  return with_handle(handle, [&](Handle&) {
    require(size == 0 || locate(workspace, size, "the workspace") != nullptr,
            "the workspace is ordinary host memory");
  });
}

cublasStatus_t cublasGetStream_v2(cublasHandle_t handle, cudaStream_t* stream) {
  return with_handle(handle, [&](Handle& h) { deref(stream) = h.stream; });
}

cublasStatus_t cublasSetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t mode) {
  return with_handle(handle, [&](Handle& h) {
    require_enumerator(mode, CUBLAS_POINTER_MODE_DEVICE, "cublasPointerMode_t");
    h.pointer_mode = mode;
  });
}

cublasStatus_t cublasGetPointerMode_v2(cublasHandle_t handle, cublasPointerMode_t* mode) {
  return with_handle(handle, [&](Handle& h) { deref(mode) = h.pointer_mode; });
}

// A math mode allows less precision, and we never use the allowance.
cublasStatus_t cublasSetMathMode(cublasHandle_t handle, cublasMath_t mode) {
  return with_handle(handle, [&](Handle& h) { h.math_mode = mode; });
}

cublasStatus_t cublasGetMathMode(cublasHandle_t handle, cublasMath_t* mode) {
  return with_handle(handle, [&](Handle& h) { deref(mode) = h.math_mode; });
}

const char* cublasGetStatusName(cublasStatus_t status) { return words_for(status).name; }

const char* cublasGetStatusString(cublasStatus_t status) { return words_for(status).text; }

#define WARPSAN_BLAS_TRANSFERS(Direction, kind)                                                              \
  cublasStatus_t cublas##Direction##Vector(int n, int size, const void* x, int incx, void* y, int incy) {    \
    return transfer(1, n, size, x, incx, y, incy, kind, std::nullopt);                                       \
  }                                                                                                          \
  cublasStatus_t cublas##Direction##VectorAsync(int n, int size, const void* x, int incx, void* y, int incy, \
                                                cudaStream_t stream) {                                       \
    return transfer(1, n, size, x, incx, y, incy, kind, stream);                                             \
  }                                                                                                          \
  cublasStatus_t cublas##Direction##Matrix(int rows, int columns, int size, const void* a, int lda, void* b, \
                                           int ldb) {                                                        \
    return transfer(rows, columns, size, a, lda, b, ldb, kind, std::nullopt);                                \
  }                                                                                                          \
  cublasStatus_t cublas##Direction##MatrixAsync(int rows, int columns, int size, const void* a, int lda,     \
                                                void* b, int ldb, cudaStream_t stream) {                     \
    return transfer(rows, columns, size, a, lda, b, ldb, kind, stream);                                      \
  }

// clang-format off
WARPSAN_BLAS_TRANSFERS(Set, cudaMemcpyHostToDevice)
WARPSAN_BLAS_TRANSFERS(Get, cudaMemcpyDeviceToHost)
// clang-format on
