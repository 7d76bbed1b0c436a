#include "api/solver/solver.h"

#include "runtime/context/context.h"

namespace warpsan::api::solver {
namespace {

// They choose among algorithms and say when to stop iterating, and we have LAPACK's one way.
struct Options {};

struct LibraryState {
  Handles<cusolverDnHandle_t, Handle> handles{"cuSOLVER handle"};
  Handles<cusolverDnParams_t, Options> options{"cusolverDnParams_t", cudaErrorInvalidValue};
  Handles<syevjInfo_t, Options> jacobi_options{"syevjInfo_t", cudaErrorInvalidValue};
};

LibraryState& state() { return context().state_of<LibraryState>(); }

template <class Body>
cusolverStatus_t solver_call(const Body& body, const char* name = __builtin_FUNCTION()) {
  return status_of(library_call(body, name));
}

template <class Opaque, class Object>
void create(Handles<Opaque, Object>& all, Opaque* handle, Object object) {
  Opaque& result = deref(handle);
  result = all.add(std::make_shared<Object>(object));
}

template <class Value>
void get(const Handle& h, Value Handle::* setting, Value* result) {
  deref(result) = h.*setting;
}

// Each of the modes has the values 1 and 2.
template <class Mode>
void set_mode(Handle& h, Mode Handle::* setting, Mode mode) {
  require(mode == 1 || mode == 2, "{} is not a value of this setting", static_cast<int>(mode));
  h.*setting = mode;
}

void set_stream(Handle& h, cudaStream_t stream) { h.stream = stream; }

}  // namespace

Parameters Handle::parameters(int* info) const {
  return Parameters([info, stream = stream](int blame) {
    if (info != nullptr)
      library::queue(stream, [=](Operands& use) { *use.write(info, vector(1), "info") = blame; });
  });
}

Routine Handle::routine(std::optional<Workspace> workspace, int* info, int count, Member member) const {
  require_lapack();
  // NVIDIA's goes on too, and writes past the end.
  if (workspace && workspace->elements < workspace_elements)
    report(Kind::api_error, call_actor(), "the size of the workspace",
           "is less than its _bufferSize function asks for");
  return [=, member = std::move(member)](Operands& use) {
    if (workspace)
      use.touch_all(workspace->first, size_of(workspace->type), workspace_elements, writes, "the workspace");
    for (int i = 0; i < count; ++i) {
      const int outcome = member(use, i);
      *use.write(info + i, vector(1), "info") = outcome;
    }
  };
}

void Handle::queue(std::optional<Workspace> workspace, int* info, std::function<int(Operands&)> work) const {
  library::queue(stream, routine(workspace, info, 1,
                                 [work = std::move(work)](Operands& use, int) { return work(use); }));
}

Handle& handle_of(cusolverDnHandle_t handle) { return *state().handles[handle]; }

cusolverStatus_t status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return CUSOLVER_STATUS_SUCCESS;
    case cudaErrorInvalidResourceHandle:
      return CUSOLVER_STATUS_NOT_INITIALIZED;
    case cudaErrorMemoryAllocation:
      return CUSOLVER_STATUS_ALLOC_FAILED;
    case cudaErrorInvalidValue:
      return CUSOLVER_STATUS_INVALID_VALUE;
    case cudaErrorNotSupported:
      return CUSOLVER_STATUS_NOT_SUPPORTED;
    default:
      return CUSOLVER_STATUS_EXECUTION_FAILED;
  }
}

Type checked_type(cusolverDnParams_t options, Type type) {
  if (options != nullptr) state().options[options];
  require(type == type_S || type == type_D || type == type_C || type == type_Z,
          "A must be of float or double, real or complex");
  return type;
}

void require_same(Type type, Type other, const char* name) {
  require(type == other, "the type of {} does not go with that of A", name);
}

void check_jacobi_options(syevjInfo_t options) { state().jacobi_options[options]; }

void SizeQuery::answer() const {
  if (bytes_.empty()) {
    deref(elements_) = workspace_elements;
  } else {
    deref(bytes_[0]) = workspace_elements * size_of(checked_type(nullptr, types_.front()));
    deref(bytes_[1]) = 0;
  }
}

}  // namespace warpsan::api::solver

using namespace warpsan::api::solver;

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t* handle) {
  return solver_call([&] { create(state().handles, handle, Handle{current_device()}); });
}

// It waits for the device, as freeing the handle's memory does on a GPU.
cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle) {
  return solver_call(
      [&] { context().scheduler.wait(device_at(state().handles.remove(handle)->device).queues.all); });
}

cusolverStatus_t cusolverGetVersion(int* version) {
  return solver_call([&] { deref(version) = CUSOLVER_VERSION; });
}

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int* value) {
  return solver_call([&] {
    require_enumerator(type, PATCH_LEVEL, "libraryPropertyType");
    deref(value) = std::array{CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH}[type];
  });
}

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t* options) {
  return solver_call([&] { create(state().options, options, {}); });
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t options) {
  return solver_call([&] { state().options.remove(options); });
}

cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t options, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algorithm) {
  return solver_call([&] {
    state().options[options];
    require_enumerator(function, CUSOLVERDN_SYEVBATCHED, "cusolverDnFunction_t");
    require_enumerator(algorithm, CUSOLVER_ALG_2, "cusolverAlgMode_t");
  });
}

cusolverStatus_t cusolverDnCreateSyevjInfo(syevjInfo_t* options) {
  return solver_call([&] { create(state().jacobi_options, options, {}); });
}

cusolverStatus_t cusolverDnDestroySyevjInfo(syevjInfo_t options) {
  return solver_call([&] { state().jacobi_options.remove(options); });
}

// The eigenvalues always come to full precision, and sorted, which each of these settings allows.
cusolverStatus_t cusolverDnXsyevjSetTolerance(syevjInfo_t options, double) {
  return solver_call([&] { check_jacobi_options(options); });
}
cusolverStatus_t cusolverDnXsyevjSetMaxSweeps(syevjInfo_t options, int) {
  return solver_call([&] { check_jacobi_options(options); });
}
cusolverStatus_t cusolverDnXsyevjSetSortEig(syevjInfo_t options, int) {
  return solver_call([&] { check_jacobi_options(options); });
}

// clang-format off
WARPSAN_SOLVER(GetStream, 2, get, &Handle::stream)
WARPSAN_SOLVER(SetStream, 2, set_stream)
WARPSAN_SOLVER(GetDeterministicMode, 2, get, &Handle::determinism)
WARPSAN_SOLVER(SetDeterministicMode, 2, set_mode, &Handle::determinism)
WARPSAN_SOLVER(GetMathMode, 2, get, &Handle::math_mode)
WARPSAN_SOLVER(SetMathMode, 2, set_mode, &Handle::math_mode)
// clang-format on
