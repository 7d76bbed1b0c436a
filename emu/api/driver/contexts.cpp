#include "api/driver/contexts.h"

#include <algorithm>

#include "api/driver/forwarding.h"
#include "api/driver/modules.h"
#include "api/library/device_scope.h"
#include "runtime/context/context.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::deref;
using runtime::require;

namespace {

struct ContextState {
  int device;
  bool is_primary;
  unsigned flags = 0;       // A primary context has its device's.
  unsigned references = 0;  // From cuDevicePrimaryCtxRetain.
};

struct Contexts {
  runtime::Handles<CUcontext, ContextState> all{"context", cudaErrorDeviceUninitialized};
  std::map<int, CUcontext> primary;
};

Contexts& contexts() { return runtime::context().state_of<Contexts>(); }
ContextState& state_of(CUcontext context) { return *contexts().all[context]; }
CUcontext or_current(CUcontext context) { return context ? context : current_context(); }

struct Entry {
  CUcontext handle;
  int device;
  bool is_primary;
};

// Without a destructor, so that static destructors can use it too.
constexpr std::size_t deepest_stack = 256;
thread_local std::array<Entry, deepest_stack> stack;
thread_local std::size_t depth = 0;

// Makes the runtime API follow the top of the stack.
void bind_top() {
  runtime::thread_uses_runtime() = false;
  runtime::created_context() = depth > 0 && !stack[depth - 1].is_primary ? stack[depth - 1].handle : nullptr;
  if (depth > 0) runtime::current_device() = stack[depth - 1].device;
}

void push(CUcontext context) {
  if (depth == deepest_stack)
    runtime::unsupported(fmt::format("a stack of more than {} contexts", deepest_stack));
  stack[depth] = {context, state_of(context).device, state_of(context).is_primary};
  ++depth;
  bind_top();
}

void pop() {
  --depth;
  bind_top();
}

unsigned& flags_of(CUcontext context) {
  ContextState& state = state_of(context);
  return state.is_primary ? runtime::device_at(state.device).settings.flags : state.flags;
}

void set_flags(CUcontext context, unsigned flags) {
  runtime::require_flags(flags, CU_CTX_FLAGS_MASK);
  flags_of(context) = flags;
}

CUresult create(CUcontext* context, bool is_plain, unsigned flags, CUdevice device) {
  return driver::call(
      [&] {
        CUcontext& result = deref(context);
        runtime::device_at(device);
        runtime::require_flags(flags, CU_CTX_FLAGS_MASK);
        if (!is_plain) runtime::unsupported("a context that has part of a device");
        current_context();
        result = contexts().all.add(std::make_shared<ContextState>(ContextState{device, false, flags}));
        push(result);
      },
      "cuCtxCreate");
}

// Frees all that it owns, and forgets a kernel's fault. Takes the lock.
void empty(CUcontext context) {
  pass_on(runtime::call([&] {
    const ContextState state = state_of(context);
    Scheduler& scheduler = runtime::context().scheduler;
    scheduler.wait(scheduler.all_submitted());
    runtime::release_owned(state.device, state.is_primary ? nullptr : context);
    scheduler.clear_sticky_error();
  }));
  unload_modules_of(context);
}

// Runs `body` with the context's device as the current one. Takes the lock.
template <class Body>
cudaError_t on_device_of(CUcontext context, const Body& body) {
  int device = 0;
  pass_on(runtime::call([&] { device = device_of(or_current(context)); }));
  const api::library::DeviceScope there(device);
  return body();
}

}  // namespace

CUcontext driver::current_context() {
  const int device = runtime::current_device();
  if (depth == 0) {
    if (!runtime::thread_uses_runtime()) return nullptr;
    push(primary_context(device));
  }
  Entry& top = stack[depth - 1];
  if (top.is_primary ? top.device != device : runtime::created_context() == nullptr)
    top = {primary_context(device), device, true};
  return top.handle;
}

void driver::require_current_context() {
  require(current_context() != nullptr, cudaErrorDeviceUninitialized,
          "this thread has no current context; call cuCtxSetCurrent or cuCtxCreate");
  require(contexts().all.contains(current_context()), cudaErrorContextIsDestroyed,
          "the current context has been destroyed");
}

CUcontext driver::primary_context(int device) {
  runtime::device_at(device);
  CUcontext& context = contexts().primary[device];
  if (!context) context = contexts().all.add(std::make_shared<ContextState>(ContextState{device, true}));
  return context;
}

int driver::device_of(CUcontext context) { return state_of(context).device; }

CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  return create(context, true, flags, device);
}

CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* parts, int count, unsigned flags,
                        CUdevice device) {
  return create(context, !parts || count == 0, flags, device);
}

CUresult cuCtxCreate_v4(CUcontext* context, CUctxCreateParams* how, unsigned flags, CUdevice device) {
  return create(context,
                !how || (!how->cigParams && (!how->execAffinityParams || how->numExecAffinityParams == 0)),
                flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return forward<Needs::init>([&] {
    require(context != nullptr, "the context is null");
    pass_on(runtime::call([&] {
      require(!state_of(context).is_primary, cudaErrorDeviceUninitialized,
              "a primary context is given back by cuDevicePrimaryCtxRelease");
    }));
    empty(context);
    return runtime::call([&] {
      if (current_context() == context) pop();
      contexts().all.remove(context);
    });
  });
}

// With no cuCtxAttach, its count of users is always one.
CUresult cuCtxDetach(CUcontext context) { return cuCtxDestroy_v2(context); }

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return driver::call([&] {
    deref(context) = primary_context(device);
    ++state_of(*context).references;
  });
}

// The runtime API holds a reference of its own.
CUresult cuDevicePrimaryCtxRelease_v2(CUdevice device) {
  return forward<Needs::init>([&] {
    CUcontext unused = nullptr;
    pass_on(runtime::call([&] {
      unsigned& references = state_of(primary_context(device)).references;
      require(references > 0, cudaErrorDeviceUninitialized, "the primary context has not been retained");
      if (--references == 0 && !runtime::context().uses_runtime_api) unused = primary_context(device);
    }));
    if (unused) empty(unused);
  });
}

CUresult cuDevicePrimaryCtxReset_v2(CUdevice device) {
  return forward<Needs::init>([&] {
    CUcontext context = nullptr;
    pass_on(runtime::call([&] { context = primary_context(device); }));
    unload_modules_of(context);
    return on_device_of(context, [] { return runtime::call([] { runtime::reset_device(); }); });
  });
}

CUresult cuDevicePrimaryCtxSetFlags_v2(CUdevice device, unsigned flags) {
  return driver::call([&] { set_flags(primary_context(device), flags); });
}

CUresult cuDevicePrimaryCtxGetState(CUdevice device, unsigned* flags, int* is_active) {
  return driver::call([&] {
    deref(flags) = flags_of(primary_context(device));
    deref(is_active) =
        state_of(primary_context(device)).references > 0 || runtime::context().uses_runtime_api;
  });
}

CUresult cuCtxPushCurrent_v2(CUcontext context) {
  return driver::call([&] {
    require(context != nullptr, "the context is null");
    current_context();
    push(context);
  });
}

CUresult cuCtxPopCurrent_v2(CUcontext* context) {
  return driver::call([&] {
    require(current_context() != nullptr, cudaErrorDeviceUninitialized, "this thread has no current context");
    if (context) *context = current_context();
    pop();
  });
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return driver::call([&] {
    if (context) state_of(context);
    if (current_context()) pop();
    if (context) push(context);
  });
}

CUresult cuCtxGetCurrent(CUcontext* context) {
  return driver::call([&] { deref(context) = current_context(); });
}

CUresult cuCtxGetDevice(CUdevice* device) {
  return driver::call<Needs::context>([&] { deref(device) = runtime::current_device(); });
}

CUresult cuCtxGetDevice_v2(CUdevice* device, CUcontext context) {
  return driver::call([&] { deref(device) = device_of(or_current(context)); });
}

CUresult cuCtxGetFlags(unsigned* flags) {
  return driver::call<Needs::context>([&] { deref(flags) = flags_of(current_context()); });
}

CUresult cuCtxSetFlags(unsigned flags) {
  return driver::call<Needs::context>([&] { set_flags(current_context(), flags); });
}

CUresult cuCtxGetId(CUcontext context, unsigned long long* id) {
  return driver::call([&] {
    state_of(or_current(context));
    deref(id) = address_of(or_current(context));
  });
}

// The version that last changed the size of a device pointer.
CUresult cuCtxGetApiVersion(CUcontext context, unsigned* version) {
  return driver::call([&] {
    state_of(or_current(context));
    deref(version) = 3020;
  });
}

CUresult cuCtxSynchronize_v2(CUcontext context) {
  return forward<Needs::init>([&] { return on_device_of(context, cudaDeviceSynchronize); });
}

CUresult cuCtxEnablePeerAccess(CUcontext peer, unsigned flags) {
  return driver::device_call([&] { runtime::enable_peer_access(device_of(peer), flags); });
}

CUresult cuCtxDisablePeerAccess(CUcontext peer) {
  return driver::device_call([&] { runtime::disable_peer_access(device_of(peer)); });
}

// clang-format off
WARPSAN_TWIN(context, 0, cuCtxSynchronize, cudaDeviceSynchronize)
WARPSAN_TWIN(context, 2, cuCtxSetLimit, cudaDeviceSetLimit)
WARPSAN_TWIN(context, 2, cuCtxGetLimit, cudaDeviceGetLimit)
WARPSAN_TWIN(context, 1, cuCtxSetCacheConfig, cudaDeviceSetCacheConfig)
WARPSAN_TWIN(context, 1, cuCtxGetCacheConfig, cudaDeviceGetCacheConfig)
WARPSAN_TWIN(context, 1, cuCtxSetSharedMemConfig, cudaDeviceSetSharedMemConfig)
WARPSAN_TWIN(context, 1, cuCtxGetSharedMemConfig, cudaDeviceGetSharedMemConfig)
WARPSAN_TWIN(context, 2, cuCtxGetStreamPriorityRange, cudaDeviceGetStreamPriorityRange)
WARPSAN_TWIN(context, 0, cuCtxResetPersistingL2Cache, cudaCtxResetPersistingL2Cache)
// clang-format on
