// cublas.h. Each routine calls its `_v2` form on one hidden handle, and keeps the status for cublasGetError.
#include <boost/preprocessor/variadic/size.hpp>
#include <cctype>
#include <mutex>
#include <string_view>

#include "api/blas/blas.h"
#include "include/libraries/warpsan/cublas_legacy_table.h"
#include "runtime/context/memory.h"

#define WARPSAN_DECLARE(name, Result, ...) extern "C" Result name(__VA_ARGS__);
WARPSAN_LEGACY_HELPERS(WARPSAN_DECLARE)
WARPSAN_LEGACY_BLAS(WARPSAN_DECLARE)

namespace warpsan::api::blas {
namespace {

std::mutex creation;
cublasHandle_t the_handle = nullptr;
thread_local cublasStatus_t last_status = CUBLAS_STATUS_SUCCESS;

// Programs often leave out cublasInit.
cublasHandle_t hidden_handle() {
  const std::lock_guard lock(creation);
  if (the_handle == nullptr) last_status = cublasCreate_v2(&the_handle);
  return the_handle;
}

// The letters of an enum's values, in their order.
constexpr std::string_view letters_of(Op) { return "NTC"; }
constexpr std::string_view letters_of(Fill) { return "LU"; }
constexpr std::string_view letters_of(Diagonal) { return "NU"; }
constexpr std::string_view letters_of(Side) { return "LR"; }

// A letter becomes an enumerator, and a scalar its address. An unknown letter gives the value after the last.
template <class Parameter, class Argument>
Parameter adapted(Argument& argument) {
  if constexpr (std::is_enum_v<Parameter>) {
    const std::string_view letters = letters_of(Parameter());
    return static_cast<Parameter>(std::min(letters.find(std::toupper(argument)), letters.size()));
  } else if constexpr (std::is_pointer_v<Parameter> && !std::is_pointer_v<Argument>) {
    return &argument;
  } else {
    return argument;
  }
}

template <class Result, class... Parameters, class... Arguments>
Result forward_to(cublasStatus_t (*routine)(cublasHandle_t, Parameters...), Arguments&&... arguments) {
  if constexpr (!std::is_void_v<Result>) {
    Result result{};
    forward_to<void>(routine, arguments..., result);
    return result;
  } else if constexpr (sizeof...(Parameters) > sizeof...(Arguments)) {
    // trmm, whose output is its last matrix here.
    const auto all = std::tie(arguments...);
    forward_to<void>(routine, arguments..., std::get<sizeof...(Arguments) - 2>(all),
                     std::get<sizeof...(Arguments) - 1>(all));
  } else {
    const cublasStatus_t status = routine(hidden_handle(), adapted<Parameters>(arguments)...);
    if (status != CUBLAS_STATUS_SUCCESS) last_status = status;
  }
}

}  // namespace
}  // namespace warpsan::api::blas

using namespace warpsan::api::blas;

cublasStatus_t cublasInit() { return hidden_handle() ? CUBLAS_STATUS_SUCCESS : last_status; }

cublasStatus_t cublasShutdown() {
  const std::lock_guard lock(creation);
  return the_handle ? cublasDestroy_v2(std::exchange(the_handle, nullptr)) : CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetError() { return std::exchange(last_status, CUBLAS_STATUS_SUCCESS); }

cublasStatus_t cublasGetVersion(int* version) { return cublasGetVersion_v2(nullptr, version); }

cublasStatus_t cublasSetKernelStream(cudaStream_t stream) {
  return cublasSetStream_v2(hidden_handle(), stream);
}

cublasStatus_t cublasAlloc(int n, int size, void** pointer) {
  return blas_call([&] {
    require(n > 0 && size > 0, "the count and the size of the elements must be positive");
    void*& result = deref(pointer);
    result = allocate(static_cast<std::size_t>(n) * size, warpsan::MemoryKind::device).data;
  });
}

cublasStatus_t cublasFree(void* pointer) {
  return blas_call([&] { free_device_memory(pointer); });
}

#define WARPSAN_NAME(z, i, unused) a##i
#define WARPSAN_FORWARD(name, Result, ...)                                                         \
  Result name(BOOST_PP_ENUM(BOOST_PP_VARIADIC_SIZE(__VA_ARGS__), WARPSAN_PARAMETER, name)) {       \
    return forward_to<Result>(name##_v2,                                                           \
                              BOOST_PP_ENUM(BOOST_PP_VARIADIC_SIZE(__VA_ARGS__), WARPSAN_NAME, )); \
  }
WARPSAN_LEGACY_BLAS(WARPSAN_FORWARD)
