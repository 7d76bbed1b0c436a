#include "api/cudart/call.h"

#include <algorithm>
#include <cctype>
#include <map>
#include <new>
#include <utility>

#include "abi/host.h"
#include "api/cudart/state.h"
#include "include/cuda_profiler_api.h"
#include "runtime/session/session.h"
#include "streams/host_function.h"

thread_local const warpsan::abi::SourceLocation* __warpsan_call_site = nullptr;

namespace warpsan::api {
namespace {

thread_local const char* running_call = nullptr;
thread_local cudaError_t last_error = cudaSuccess;

cudaError_t sticky_error() { return static_cast<cudaError_t>(state().scheduler.sticky_error()); }

// The finding that caused it has been reported.
void require_working_device() {
  if (sticky_error() != cudaSuccess) throw ApiError{sticky_error(), {}};
}

cudaError_t record(const ApiError& error, CallKind kind) {
  const bool is_runtime = kind != CallKind::library;
  if (!error.message.empty()) {
    const std::string code = is_runtime ? fmt::format(" with {}", cudaGetErrorName(error.code)) : "";

    Finding finding{Kind::api_error, fmt::format("{} fails{}: {}", running_call, code, error.message)};
    findings().report(std::move(finding.at(call_site(), "call")));
  }
  if (is_runtime && error.code != cudaErrorNotReady) last_error = error.code;
  return error.code;
}

struct ErrorName {
  cudaError_t code;
  const char* name;
};

constexpr ErrorName error_names[] = {
#define WARPSAN_ERROR(name, value) {name, #name},
#include "include/warpsan/error_codes.inc"
#undef WARPSAN_ERROR
};

constexpr const char* unknown_error_text = "unrecognized error code";

// "cudaErrorInvalidPtx" gives "invalid ptx".
std::string words_of(std::string_view name) {
  name.remove_prefix(std::min(name.size(), std::string_view("cudaError").size()));
  std::string words;
  for (std::size_t i = 0; i < name.size(); ++i) {
    if (i > 0 && std::isupper(name[i]) != 0 && std::islower(name[i - 1]) != 0) words += ' ';
    words += static_cast<char>(std::tolower(name[i]));
  }
  return words;
}

// Programs print these, so the errors that they commonly meet read as they do on a GPU.
std::map<int, std::string> error_texts() {
  std::map<int, std::string> texts{
      {cudaSuccess, "no error"},
      {cudaErrorInvalidValue, "invalid argument"},
      {cudaErrorMemoryAllocation, "out of memory"},
      {cudaErrorInvalidConfiguration, "invalid configuration argument"},
      {cudaErrorInvalidPitchValue, "invalid pitch argument"},
      {cudaErrorInvalidSymbol, "invalid device symbol"},
      {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
      {cudaErrorNoDevice, "no CUDA-capable device is detected"},
      {cudaErrorInvalidDevice, "invalid device ordinal"},
      {cudaErrorNotReady, "device not ready"},
      {cudaErrorIllegalAddress, "an illegal memory access was encountered"},
      {cudaErrorLaunchOutOfResources, "too many resources requested for launch"},
      {cudaErrorLaunchTimeout, "the launch timed out and was terminated"},
      {cudaErrorPeerAccessAlreadyEnabled, "peer access is already enabled"},
      {cudaErrorPeerAccessNotEnabled, "peer access has not been enabled"},
      {cudaErrorAssert, "device-side assert triggered"},
      {cudaErrorIllegalInstruction, "an illegal instruction was encountered"},
      {cudaErrorLaunchFailure, "unspecified launch failure"},
      {cudaErrorCooperativeLaunchTooLarge, "too many blocks in cooperative launch"},
      {cudaErrorNotPermitted, "operation not permitted"},
      {cudaErrorNotSupported, "operation not supported"},
      {cudaErrorStreamCaptureUnsupported, "operation not permitted when stream is capturing"},
      {cudaErrorUnknown, "unknown error"}};
  for (const auto& [code, name] : error_names) texts.try_emplace(code, words_of(name));
  return texts;
}

}  // namespace

void fail_with(cudaError_t code, fmt::string_view format, fmt::format_args arguments) {
  throw ApiError{code, fmt::vformat(format, arguments)};
}

void require_flags(unsigned long long flags, unsigned long long known) {
  require((flags & ~known) == 0, "the flags {:#x} mean nothing here", flags & ~known);
}

void require_enumerator(int value, int last, const char* type) {
  require(value >= 0 && value <= last, "{} is not a {}", value, type);
}

void unsupported(const std::string& what) {
  Finding finding{Kind::unsupported, fmt::format("warpsan does not model {}{}{}", what,
                                                 what.empty() ? "" : " in ", running_call)};
  findings().report(std::move(finding.at(call_site(), "call")));
  throw ApiError{cudaErrorNotSupported, {}};
}

void require_ready(bool is_ready) {
  if (!is_ready) throw ApiError{cudaErrorNotReady, {}};
}

const char* call_name() { return running_call; }

const abi::SourceLocation* call_site() { return __warpsan_call_site; }

Actor call_actor(Actor::Type type) { return {type, call_name(), call_site()}; }

KernelCaller::KernelCaller(const abi::SourceLocation* site, int device)
    : host_site_(std::exchange(__warpsan_call_site, site)),
      host_call_(running_call),
      host_error_(last_error),
      host_device_(std::exchange(current_device(), device)) {}

KernelCaller::~KernelCaller() {
  __warpsan_call_site = host_site_;
  running_call = host_call_;
  last_error = host_error_;
  current_device() = host_device_;
}

cudaError_t run_call(const char* name, CallKind kind, void (*invoke)(const void*), const void* body) {
  const std::lock_guard lock(state().scheduler.mutex());
  running_call = name;
  try {
    if (kind != CallKind::tables) {
      require(!is_in_host_function(), cudaErrorNotPermitted,
              "a host function in a stream may not use the device");
      require_working_device();
    }
    invoke(body);
    if (kind != CallKind::tables) require_working_device();
    return cudaSuccess;
  } catch (const ApiError& error) {
    return record(error, kind);
  } catch (const std::bad_alloc&) {
    return record({cudaErrorMemoryAllocation, "this machine has no memory left"}, kind);
  }
}

}  // namespace warpsan::api

using namespace warpsan::api;

cudaError_t cudaPeekAtLastError() {
  const std::lock_guard lock(state().scheduler.mutex());
  return sticky_error() != cudaSuccess ? sticky_error() : last_error;
}

cudaError_t cudaGetLastError() {
  const cudaError_t error = cudaPeekAtLastError();
  last_error = cudaSuccess;
  return error;
}

const char* cudaGetErrorName(cudaError_t error) {
  const ErrorName* found = std::ranges::find(error_names, error, &ErrorName::code);
  return found == std::end(error_names) ? unknown_error_text : found->name;
}

const char* cudaGetErrorString(cudaError_t error) {
  static const auto& texts = *new auto(error_texts());  // Static destructors may still ask.
  const auto found = texts.find(error);
  return found == texts.end() ? unknown_error_text : found->second.c_str();
}

cudaError_t cudaDriverGetVersion(int* version) {
  return call([&] { deref(version) = CUDART_VERSION; });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return call([&] { deref(version) = CUDART_VERSION; });
}

// As on a GPU with no profiler attached, these only report a sticky error.
cudaError_t cudaProfilerStart() {
  return call([] { require_working_device(); });
}

cudaError_t cudaProfilerStop() {
  return call([] { require_working_device(); });
}
