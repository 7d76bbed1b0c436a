#include "runtime/context/call.h"

#include <algorithm>
#include <atomic>
#include <memory>
#include <new>
#include <span>
#include <utility>

#include "abi/host.h"
#include "runtime/context/context.h"
#include "runtime/session/session.h"
#include "streams/host_function.h"

thread_local const warpsan::abi::SourceLocation* __warpsan_call_site = nullptr;

namespace warpsan::runtime {
namespace {

thread_local const char* running_call = nullptr;
thread_local cudaError_t last_error = cudaSuccess;
thread_local unsigned kernel_callers = 0;
thread_local const OuterCall* outer_call = nullptr;
thread_local const abi::SourceLocation* line_of_script = nullptr;
std::atomic<const abi::SourceLocation* (*)()> find_script_line = nullptr;

cudaError_t sticky_error() { return static_cast<cudaError_t>(context().scheduler.sticky_error()); }

// A script's framework asks such things to learn how matters stand, and raises an exception if it minds.
bool is_question_of_framework() {
  return __warpsan_call_site == nullptr && line_of_script != nullptr &&
         std::string_view(running_call).find("Get") != std::string_view::npos;
}

cudaError_t record(const ApiError& error, CallKind kind, const OuterCall* outer) {
  const bool is_runtime = kind != CallKind::library;
  if (!error.message.empty() && !is_question_of_framework()) {
    const char* name = outer ? outer->name_of_code(error.code) : name_of_error(error.code);
    const std::string code = is_runtime ? fmt::format(" with {}", name) : "";
    Finding finding{Kind::api_error, fmt::format("{} fails{}: {}", running_call, code, error.message)};
    findings().report(std::move(finding.at(call_site(), "call")));
  }
  if (is_runtime && !outer && error.code != cudaErrorNotReady) last_error = error.code;
  return error.code;
}

void note_host_thread() {
  const std::thread::id before = std::exchange(context().last_host_thread, std::this_thread::get_id());
  if (before != std::thread::id() && before != std::this_thread::get_id())
    note("several host threads use the GPU; a wait by the wrong thread is found only in simple cases");
}

constexpr ErrorName all_errors[] = {
#define WARPSAN_ERROR(name, value) {name, #name},
#include "include/warpsan/error_codes.inc"
#undef WARPSAN_ERROR
};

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

const abi::SourceLocation* call_site() {
  return __warpsan_call_site != nullptr ? modules().lasting(__warpsan_call_site) : line_of_script;
}

void find_script_lines_with(const abi::SourceLocation* (*find)()) { find_script_line = find; }

const abi::SourceLocation* script_line() { return line_of_script; }

Actor call_actor(Actor::Type type) { return {type, call_name(), call_site()}; }

KernelCaller::KernelCaller(const abi::SourceLocation* site, int device)
    : host_site_(std::exchange(__warpsan_call_site, site)),
      host_call_(running_call),
      host_error_(last_error),
      host_device_(std::exchange(current_device(), device)) {
  ++kernel_callers;
}

bool is_called_by_kernel() { return kernel_callers > 0; }

KernelCaller::~KernelCaller() {
  --kernel_callers;
  __warpsan_call_site = host_site_;
  running_call = host_call_;
  last_error = host_error_;
  current_device() = host_device_;
}

OuterCall::OuterCall(const char* name, CodeName name_of_code)
    : name(name), name_of_code(name_of_code), before_(std::exchange(outer_call, this)) {}

OuterCall::~OuterCall() { outer_call = before_; }

bool& thread_uses_runtime() {
  thread_local bool uses_runtime = false;
  return uses_runtime;
}

cudaError_t run_call(const char* name, CallKind kind, void (*invoke)(const void*), const void* body) {
  if (const auto find = find_script_line.load(std::memory_order_relaxed); find && !is_called_by_kernel())
    line_of_script = find();
  const std::lock_guard lock(context().scheduler.mutex());
  // A wait runs kernels and host functions, whose calls are their own.
  const OuterCall* outer = std::exchange(outer_call, nullptr);
  const std::unique_ptr<const OuterCall, void (*)(const OuterCall*)> restore(
      outer, [](const OuterCall* call) { outer_call = call; });
  running_call = outer ? outer->name : name;
  context().has_been_called = true;
  if (!outer && !is_called_by_kernel())
    thread_uses_runtime() = context().uses_runtime_api = context().is_initialized = true;
  try {
    if (kind != CallKind::tables) {
      require(!is_in_host_function(), cudaErrorNotPermitted,
              "a host function in a stream may not use the device");
      require_working_device();
      if (!is_called_by_kernel()) note_host_thread();
    }
    invoke(body);
    if (kind != CallKind::tables) require_working_device();
    return cudaSuccess;
  } catch (const ApiError& error) {
    return record(error, kind, outer);
  } catch (const std::bad_alloc&) {
    return record({cudaErrorMemoryAllocation, "this machine has no memory left"}, kind, outer);
  }
}

void require_working_device() {
  if (sticky_error() != cudaSuccess) throw ApiError{sticky_error(), {}};
}

std::span<const ErrorName> error_names() { return all_errors; }

const char* name_of_error(cudaError_t code) {
  const ErrorName* found = std::ranges::find(all_errors, code, &ErrorName::code);
  return found == std::end(all_errors) ? nullptr : found->name;
}

cudaError_t peek_last_error() {
  const std::lock_guard lock(context().scheduler.mutex());
  return sticky_error() != cudaSuccess ? sticky_error() : last_error;
}

cudaError_t take_last_error() {
  const cudaError_t error = peek_last_error();
  last_error = cudaSuccess;
  return error;
}

}  // namespace warpsan::runtime
