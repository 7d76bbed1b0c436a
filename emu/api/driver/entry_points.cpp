// Initialisation, versions, the names of errors, and finding a function of the driver API by its name.
#include <dlfcn.h>

#include <string_view>

#include "api/driver/call.h"
#include "include/driver/cudaProfiler.h"
#include "runtime/context/context.h"

using namespace warpsan;
using driver::Needs;
using runtime::deref;
using runtime::require;

namespace {

struct Form {
  std::string_view name;
  const char* symbol;
  int since;
};

// The forms of one function are in the order of their age.
constexpr Form forms[] = {
#define WARPSAN_CALL(name, suffix, since, parameters) {#name, #name #suffix, since},
#define WARPSAN_OTHER_CALL(name, suffix, since, parameters) {#name, #name #suffix, since},
#include "include/warpsan/driver/calls.inc"
#include "include/warpsan/driver/tensor_maps.inc"
    {"cuProfilerStart", "cuProfilerStart", 4000}, {"cuProfilerStop", "cuProfilerStop", 4000}};

void* own_symbol(const char* symbol) {
  static void* const library = [] {
    Dl_info self{};
    dladdr(forms, &self);
    return dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
  }();
  return dlsym(library, symbol);
}

// The newest form that `version` knows. Stream 0 has one meaning in the whole program, so the flags choose
// nothing. The dynamic linker has a lock of its own, so this runs outside the runtime's.
CUdriverProcAddressQueryResult find_function(const char* name, void** function, long long version,
                                             cuuint64_t flags) {
  require(name != nullptr, "the name is null");
  require(version <= CUDA_VERSION, "version {} is newer than this driver's, {}", version, CUDA_VERSION);
  runtime::require_flags(flags,
                         CU_GET_PROC_ADDRESS_LEGACY_STREAM | CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM);
  deref(function) = nullptr;
  CUdriverProcAddressQueryResult result = CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND;
  for (const Form& form : forms) {
    if (form.name != name) continue;
    if (form.since <= version)
      *function = own_symbol(form.symbol);
    else
      result = CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT;
  }
  return *function ? CU_GET_PROC_ADDRESS_SUCCESS : result;
}

cudaError_t find_for_runtime(const char* name, void** function, unsigned version, cuuint64_t flags,
                             cudaDriverEntryPointQueryResult* status,
                             const char* caller = __builtin_FUNCTION()) {
  const auto find = [&] {
    const CUdriverProcAddressQueryResult result = find_function(name, function, version, flags);
    if (status) *status = static_cast<cudaDriverEntryPointQueryResult>(result);
    return cudaSuccess;
  };
  return runtime::unlocked_call(find, caller);
}

}  // namespace

CUresult cuInit(unsigned flags) {
  return driver::call<Needs::nothing>([&] {
    runtime::require_flags(flags, 0);
    runtime::context().is_initialized = true;
  });
}

CUresult cuDriverGetVersion(int* version) {
  return driver::call<Needs::nothing>([&] { deref(version) = CUDA_VERSION; });
}

CUresult cuGetErrorName(CUresult result, const char** name) {
  if (name) *name = driver::name_of_result(result);
  return name && *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult result, const char** text) {
  if (text)
    *text = driver::name_of_result(result) ? cudaGetErrorString(static_cast<cudaError_t>(result)) : nullptr;
  return text && *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetProcAddress_v2(const char* name, void** function, int version, cuuint64_t flags,
                             CUdriverProcAddressQueryResult* status) {
  return driver::forward<Needs::nothing>([&] {
    const CUdriverProcAddressQueryResult result = find_function(name, function, version, flags);
    if (status) *status = result;
  });
}

CUresult cuGetProcAddress(const char* name, void** function, int version, cuuint64_t flags) {
  const CUresult result = cuGetProcAddress_v2(name, function, version, flags, nullptr);
  return result == CUDA_SUCCESS && *function == nullptr ? CUDA_ERROR_NOT_FOUND : result;
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return find_for_runtime(name, function, CUDART_VERSION, flags, status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return find_for_runtime(name, function, version, flags, status);
}

// As on a GPU with no profiler attached, these only report a sticky error.
// CUDA 13 declares it no more, but PyCUDA is linked against it.
extern "C" CUresult cuProfilerInitialize(const char*, const char*, int) {
  return driver::call([] { runtime::unsupported(); });
}

CUresult cuProfilerStart() {
  return driver::device_call([] {});
}
CUresult cuProfilerStop() {
  return driver::device_call([] {});
}
