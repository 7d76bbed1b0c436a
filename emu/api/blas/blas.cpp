// Handles, their settings, and the copies of vectors and matrices.
#include "api/blas/blas.h"

#include <algorithm>
#include <climits>

#include "include/libraries/warpsan/cublasLt_functions.h"
#include "runtime/context/context.h"
#include "runtime/context/transfer.h"

namespace warpsan::api::blas {
namespace {

constexpr const char* in_host_mode = "the handle's pointer mode is CUBLAS_POINTER_MODE_HOST";

struct LibraryState {
  Handles<cublasHandle_t, Handle> handles{"cuBLAS handle"};
};

Handles<cublasHandle_t, Handle>& handles() { return context().state_of<LibraryState>().handles; }

template <class Opaque>
void create(Opaque* handle) {
  Opaque& result = deref(handle);
  result = reinterpret_cast<Opaque>(handles().add(std::make_shared<Handle>(Handle{current_device()})));
}

// It waits for the device, as NVIDIA's does.
void destroy(cublasHandle_t handle) {
  context().scheduler.wait(device_at(handles().remove(handle)->device).queues.all);
}

template <class Value>
void get(const Handle& h, Value Handle::* setting, Value* result) {
  deref(result) = h.*setting;
}

template <class Value>
void set(Handle& h, Value Handle::* setting, int last, Value value) {
  require_enumerator(value, last, "value of this setting");
  h.*setting = value;
}

void set_stream(Handle& h, cudaStream_t stream) { h.stream = stream; }

// The routines here need no workspace, so it is only checked.
void set_workspace(Handle&, void* workspace, size_t size) {
  require(size == 0 || locate(workspace, size, "the workspace") != nullptr,
          "the workspace is ordinary host memory");
}

void get_property(libraryPropertyType type, int* value) {
  require_enumerator(type, PATCH_LEVEL, "libraryPropertyType");
  deref(value) = std::array{CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH}[type];
}

cublasStatus_t transfer(std::int64_t rows, std::int64_t columns, std::int64_t size, const void* from,
                        std::int64_t from_stride, void* to, std::int64_t to_stride, cudaMemcpyKind kind,
                        AsyncIn stream, const char* name = __builtin_FUNCTION()) {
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
  return blas_call(copy, name);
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

Scalar Handle::scalar(const void* pointer, Type type) const {
  require(pointer != nullptr, "the pointer to a scalar is null");
  const std::size_t size = size_of(type);
  return pointer_mode == CUBLAS_POINTER_MODE_DEVICE ? Scalar{pointer}
                                                    : host_scalar(pointer, size, in_host_mode);
}

void Handle::queue(Routine routine) const {
  require_blas();
  library::queue(stream, std::move(routine));
}

void Handle::queue(void* result, std::size_t size, const Routine& routine) const {
  if (pointer_mode == CUBLAS_POINTER_MODE_DEVICE) {
    return queue([=](Operands& use) {
      use.touch_all(result, size, 1, writes, "the result");
      routine(use);
    });
  }
  require_host_pointer(result, "the result", in_host_mode);
  require_blas();
  run_now(stream, routine);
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

}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

cublasStatus_t cublasCreate_v2(cublasHandle_t* handle) {
  return blas_call([&] { create(handle); }, "cublasCreate");
}

cublasStatus_t cublasLtCreate(cublasLtHandle_t* handle) {
  return blas_call([&] { create(handle); });
}

cublasStatus_t cublasDestroy_v2(cublasHandle_t handle) {
  return blas_call([&] { destroy(handle); }, "cublasDestroy");
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle) {
  return blas_call([&] { destroy(reinterpret_cast<cublasHandle_t>(handle)); });
}

cublasStatus_t cublasGetVersion_v2(cublasHandle_t, int* version) {
  return blas_call([&] { deref(version) = CUBLAS_VERSION; }, "cublasGetVersion");
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int* value) {
  return blas_call([&] { get_property(type, value); });
}

cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int* value) {
  return blas_call([&] { get_property(type, value); });
}

size_t cublasLtGetVersion() { return CUBLAS_VERSION; }
size_t cublasGetCudartVersion() { return CUDART_VERSION; }
size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }

const char* cublasGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasGetStatusString(cublasStatus_t status) { return words_for(status).text; }
const char* cublasLtGetStatusName(cublasStatus_t status) { return words_for(status).name; }
const char* cublasLtGetStatusString(cublasStatus_t status) { return words_for(status).text; }

cublasStatus_t cublasLoggerConfigure(int is_on, int, int, const char*) {
  return blas_call([&] {
    if (is_on != 0) unsupported("a log of calls");
  });
}

void cublasXerbla(const char* routine, int parameter) {
  blas_call([&] {
    fail(cudaErrorInvalidValue, "parameter {} of {} is not valid", parameter,
         routine ? routine : "a routine");
  });
}

unsigned cublasLtDisableCpuInstructionsSetMask(unsigned) {
  blas_call([] { unsupported(); });
  return 0;
}

#define WARPSAN_SETTING(Name, suffix, member, last)                                   \
  WARPSAN_EXPORT(cublasGet##Name##suffix, "cublasGet" #Name, 2, get, &Handle::member) \
  WARPSAN_EXPORT(cublasSet##Name##suffix, "cublasSet" #Name, 2, set, &Handle::member, last)

#define WARPSAN_TRANSFERS(Direction, kind, I, W)                                                             \
  cublasStatus_t cublas##Direction##Vector##W(I n, I size, const void* x, I incx, void* y, I incy) {         \
    return transfer(1, n, size, x, incx, y, incy, kind, std::nullopt);                                       \
  }                                                                                                          \
  cublasStatus_t cublas##Direction##VectorAsync##W(I n, I size, const void* x, I incx, void* y, I incy,      \
                                                   cudaStream_t stream) {                                    \
    return transfer(1, n, size, x, incx, y, incy, kind, stream);                                             \
  }                                                                                                          \
  cublasStatus_t cublas##Direction##Matrix##W(I rows, I columns, I size, const void* a, I lda, void* b,      \
                                              I ldb) {                                                       \
    return transfer(rows, columns, size, a, lda, b, ldb, kind, std::nullopt);                                \
  }                                                                                                          \
  cublasStatus_t cublas##Direction##MatrixAsync##W(I rows, I columns, I size, const void* a, I lda, void* b, \
                                                   I ldb, cudaStream_t stream) {                             \
    return transfer(rows, columns, size, a, lda, b, ldb, kind, stream);                                      \
  }

// clang-format off
WARPSAN_EXPORT(cublasGetStream_v2, "cublasGetStream", 2, get, &Handle::stream)
WARPSAN_EXPORT(cublasSetStream_v2, "cublasSetStream", 2, set_stream)
WARPSAN_EXPORT(cublasSetWorkspace_v2, "cublasSetWorkspace", 3, set_workspace)
WARPSAN_SETTING(PointerMode, _v2, pointer_mode, CUBLAS_POINTER_MODE_DEVICE)
WARPSAN_SETTING(MathMode, , math_mode, 2 * CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION - 1)
WARPSAN_SETTING(AtomicsMode, , atomics_mode, CUBLAS_ATOMICS_ALLOWED)
WARPSAN_SETTING(EmulationStrategy, , emulation, CUBLAS_EMULATION_STRATEGY_EAGER)
WARPSAN_SETTING(SmCountTarget, , multiprocessors, INT_MAX)
WARPSAN_TRANSFERS(Set, cudaMemcpyHostToDevice, int, )
WARPSAN_TRANSFERS(Get, cudaMemcpyDeviceToHost, int, )
WARPSAN_TRANSFERS(Set, cudaMemcpyHostToDevice, int64_t, _64)
WARPSAN_TRANSFERS(Get, cudaMemcpyDeviceToHost, int64_t, _64)
// clang-format on
