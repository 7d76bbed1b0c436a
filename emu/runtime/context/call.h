// The frame around every function of an API: the lock, error codes and `api-error` findings.
//
// Invariant: a call checks its arguments before it changes anything, and one that fails throws ApiError. The
// frame turns that into a finding at the user's line, the thread's last error and the return value.
#pragma once

#include <fmt/core.h>
#include <span>
#include <string>
#include <system_error>

#include "include/cuda_runtime_api.h"
#include "model/stream_order.h"

namespace warpsan::runtime {

struct ApiError {
  cudaError_t code;
  std::string message;  // Empty if there is nothing to report.
};

[[noreturn]] void fail_with(cudaError_t code, fmt::string_view format, fmt::format_args arguments);

template <class... Arguments>
[[noreturn]] void fail(cudaError_t code, fmt::string_view format, const Arguments&... arguments) {
  fail_with(code, format, fmt::make_format_args(arguments...));
}

template <class... Arguments>
void require(bool condition, cudaError_t code, fmt::string_view format, const Arguments&... arguments) {
  if (!condition) fail(code, format, arguments...);
}

// With cudaErrorInvalidValue.
template <class... Arguments>
void require(bool condition, fmt::string_view format, const Arguments&... arguments) {
  if (!condition) fail(cudaErrorInvalidValue, format, arguments...);
}

void require_flags(unsigned long long flags, unsigned long long known);

// For an enum whose values run from 0 to `last`.
void require_enumerator(int value, int last, const char* type);

// What a pointer argument points to.
template <class T>
T& deref(T* pointer, const char* name = "the pointer for the result") {
  require(pointer != nullptr, "{} is null", name);
  return *pointer;
}

// Reports `what`, or the whole function if it is empty, as `unsupported`, and fails.
[[noreturn]] void unsupported(const std::string& what = {});

// Fails with cudaErrorNotReady, which is no error, unless `is_ready`.
void require_ready(bool is_ready);

// Fails with the sticky error, if there is one. The finding that caused it has been reported.
void require_working_device();

// The running call. Its site stays valid when the calling library is unloaded.
const char* call_name();
const abi::SourceLocation* call_site();
Actor call_actor(Actor::Type type = Actor::Type::call);

// Where a script drives the program, `find` gives its current line. That is the site of each call which
// compiled host code does not name. It is called without the lock.
void find_script_lines_with(const abi::SourceLocation* (*find)());
// That of the running call, or null.
const abi::SourceLocation* script_line();

// While it lives, calls are those of a kernel. They leave no trace in the host thread that runs the kernel.
class KernelCaller {
 public:
  KernelCaller(const abi::SourceLocation* site, int device);
  ~KernelCaller();

 private:
  const abi::SourceLocation* host_site_;
  const char* host_call_;
  cudaError_t host_error_;
  int host_device_;
};

bool is_called_by_kernel();

// While it lives, this thread's calls are the steps of one function of the driver API. Findings name that
// function and its error codes, and the runtime's last error stays as it is.
class OuterCall {
 public:
  using CodeName = const char* (*)(cudaError_t);
  OuterCall(const char* name, CodeName name_of_code);
  ~OuterCall();

  const char* const name;
  const CodeName name_of_code;

 private:
  const OuterCall* before_;
};

// Whether this thread has called the runtime API itself, which makes its device's primary context current.
bool& thread_uses_runtime();

enum class CallKind : std::uint8_t { tables, device, library };
cudaError_t run_call(const char* name, CallKind kind, void (*invoke)(const void*), const void* body);

template <class Body>
void invoke_body(const void* body) {
  (*static_cast<const Body*>(body))();
}

// For a function that only reads or changes the runtime's own tables.
template <class Body>
cudaError_t call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return run_call(name, CallKind::tables, invoke_body<Body>, &body);
}

// For one that uses the device. It returns the sticky error, and may not be called from a host function.
template <class Body>
cudaError_t device_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return run_call(name, CallKind::device, invoke_body<Body>, &body);
}

// The same for a function of a library, which has its own status codes and leaves the last error alone.
template <class Body>
cudaError_t library_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return run_call(name, CallKind::library, invoke_body<Body>, &body);
}

// For one whose body waits for a compiler or the dynamic loader, and so must not hold the lock. The body
// returns the result of its last step, and makes its own calls for the steps that need the lock.
template <class Body>
cudaError_t unlocked_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  try {
    call([] {}, name);
    return body();
  } catch (const ApiError& error) {
    return call([&] { throw ApiError(error); }, name);
  } catch (const std::system_error& error) {
    return call([&] { fail(cudaErrorOperatingSystem, "{}", error.what()); }, name);
  }
}

// The device's sticky error if it has one, or else the last error of the calling thread. These take the lock.
cudaError_t peek_last_error();
cudaError_t take_last_error();

struct ErrorName {
  cudaError_t code;
  const char* name;
};

std::span<const ErrorName> error_names();
// Null for a number that is no error code.
const char* name_of_error(cudaError_t code);

}  // namespace warpsan::runtime
