// The frames around the functions of the driver API. Each turns a body into a CUresult.
//
// A body fails as in the runtime, with `require`, `fail` or `unsupported` of runtime/context/call.h, and with
// the runtime's codes. The frame reports an `api-error` under the driver's names for the function and the
// code.
//
//   CUresult cuDeviceGetCount(int* count) {
//     return driver::call([&] { deref(count) = static_cast<int>(context().devices.size()); });
//   }
#pragma once

#define WARPSAN_DEFINES_DRIVER_API
#include <type_traits>

#include "include/driver/cuda.h"
#include "runtime/context/call.h"

namespace warpsan::driver {

// What the program must have done before: nothing, called cuInit, or also made a context current.
enum class Needs : std::uint8_t { nothing, init, context };

CUresult run(const char* symbol, Needs needs, cudaError_t (*invoke)(const void*), const void* body);

// For a body that calls the runtime API, and so must not hold the lock. It returns the result of its last
// call, if anything, and passes those of the others to `pass_on`.
template <Needs needs = Needs::context, class Body>
CUresult forward(const Body& body, const char* symbol = __builtin_FUNCTION()) {
  const auto invoke = [](const void* erased) {
    const Body& body = *static_cast<const Body*>(erased);
    if constexpr (std::is_void_v<decltype(body())>) {
      body();
      return cudaSuccess;
    } else {
      return body();
    }
  };
  return run(symbol, needs, invoke, &body);
}

// Ends the body if a call of the runtime API has failed. That call has reported why.
inline void pass_on(cudaError_t error) {
  if (error != cudaSuccess) throw runtime::ApiError{error, {}};
}

// For a body that only reads or changes the runtime's tables. It holds the lock.
template <Needs needs = Needs::init, class Body>
CUresult call(const Body& body, const char* symbol = __builtin_FUNCTION()) {
  return forward<needs>([&] { return runtime::call(body); }, symbol);
}

// For one that uses the current context's device. It returns the sticky error.
template <class Body>
CUresult device_call(const Body& body, const char* symbol = __builtin_FUNCTION()) {
  return forward([&] { return runtime::device_call(body); }, symbol);
}

// Null for a number that is no CUresult.
const char* name_of_result(CUresult result);

}  // namespace warpsan::driver
