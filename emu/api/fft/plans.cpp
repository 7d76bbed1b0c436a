// Making plans, and running those of one device.
#include "api/fft/plans.h"

#include <algorithm>
#include <bit>
#include <climits>

#include "runtime/context/context.h"

namespace warpsan::api::fft {
namespace {

// Handles are never given out twice.
struct LibraryState {
  std::map<cufftHandle, Plan> plans;
  cufftHandle last_handle = 0;
};

LibraryState& state() { return context().state_of<LibraryState>(); }

struct Types {
  cudaDataType in, out;
};

Types types_of(cufftType type) {
  switch (type) {
    case CUFFT_C2C:
      return {CUDA_C_32F, CUDA_C_32F};
    case CUFFT_R2C:
      return {CUDA_R_32F, CUDA_C_32F};
    case CUFFT_C2R:
      return {CUDA_C_32F, CUDA_R_32F};
    case CUFFT_Z2Z:
      return {CUDA_C_64F, CUDA_C_64F};
    case CUFFT_D2Z:
      return {CUDA_R_64F, CUDA_C_64F};
    case CUFFT_Z2D:
      return {CUDA_C_64F, CUDA_R_64F};
  }
  throw Rejection<cufftResult>{CUFFT_INVALID_TYPE,
                               fmt::format("{} is not a cufftType", static_cast<int>(type))};
}

Types types_of(cudaDataType in, cudaDataType out, cudaDataType execution) {
  constexpr Types precisions[] = {{CUDA_R_16F, CUDA_C_16F},
                                  {CUDA_R_16BF, CUDA_C_16BF},
                                  {CUDA_R_32F, CUDA_C_32F},
                                  {CUDA_R_64F, CUDA_C_64F}};
  const auto fits = [&](const Types& precision) {
    const auto [real, complex] = precision;
    return (execution == complex || execution == real) &&
           ((in == complex && (out == complex || out == real)) || (in == real && out == complex));
  };
  require_or(CUFFT_INVALID_TYPE, std::ranges::any_of(precisions, fits),
             "the input, the output and the execution need one floating-point precision, and a complex side");
  return {in, out};
}

Transform packed(Extents sizes, Types types, std::int64_t batch = 1) {
  for (const std::int64_t size : sizes)
    require_or(CUFFT_INVALID_SIZE, size > 0, "a dimension has the size {}", size);
  require_or(CUFFT_INVALID_SIZE, batch > 0, "the batch has {} transforms", batch);
  auto elements = static_cast<double>(batch);
  for (const std::int64_t size : sizes) elements *= static_cast<double>(size);
  if (elements > INT_MAX) unsupported("transforms of 2^31 elements or more");
  Transform transform{std::move(sizes), batch, {&number_type(types.in)}, {&number_type(types.out)}};
  if (std::max(transform.in.type->size, transform.out.type->size) < sizeof(cufftComplex)) {
    require_or(CUFFT_NOT_SUPPORTED, std::has_single_bit(static_cast<std::uint64_t>(product(transform.sizes))),
               "the sizes of a 16-bit transform must be powers of two");
  }
  return transform;
}

template <class Integer>
Transform strided(int rank, const Integer* n, const Integer* inembed, Integer istride, Integer idist,
                  const Integer* onembed, Integer ostride, Integer odist, Types types, Integer batch) {
  require(rank >= 1 && rank <= 3, "the rank is {}, and must be 1, 2 or 3", rank);
  deref(n, "the array of sizes");
  Transform transform = packed({n, n + rank}, types, batch);
  require((inembed == nullptr) == (onembed == nullptr), "only one of inembed and onembed is null");
  if (inembed == nullptr) return transform;
  const auto lay_out = [&](Side& side, const Integer* embedding, Integer stride, Integer distance,
                           char letter) {
    require(stride > 0 && distance > 0, "{0}stride is {1} and {0}dist is {2}", letter, stride, distance);
    const Extents extents = transform.extents_of(side);
    auto span = static_cast<double>(stride) * static_cast<double>(extents[0]);
    for (int i = 1; i < rank; ++i) {
      const std::string name = fmt::format("{}nembed[{}]", letter, i);
      require(embedding[i] > 0, "{} is {}", name, embedding[i]);
      // NVIDIA's makes such a plan too, against its manual.
      if (embedding[i] < extents[i])
        report(Kind::api_error, call_actor(), name.c_str(),
               fmt::format("is {}, so rows of {} elements overlap", embedding[i], extents[i]));
      span *= static_cast<double>(embedding[i]);
    }
    require_or(CUFFT_INVALID_SIZE,
               span + static_cast<double>(distance) * static_cast<double>(batch - 1) < 0x1p56,
               "the layout spans more memory than can be addressed");
    side.layout = Layout{{embedding, embedding + rank}, stride, distance};
  };
  lay_out(transform.in, inembed, istride, idist, 'i');
  lay_out(transform.out, onembed, ostride, odist, 'o');
  return transform;
}

// As much as the complex side, which is what cuFFT asks for in most cases that need any.
std::size_t work_size_of(const Transform& transform) {
  const Side& side = transform.in.type->is_complex ? transform.in : transform.out;
  return product(transform.extents_of(side)) * transform.batch * side.type->size;
}

// A plan for several devices has one size for each.
void tell_work_size(const Plan& plan, const Transform& transform, std::size_t* sizes) {
  std::fill_n(&deref(sizes), std::max<std::size_t>(plan.devices.size(), 1), work_size_of(transform));
}

void add_plan(cufftHandle* handle, std::optional<Transform> transform) {
  cufftHandle& result = deref(handle);
  result = ++state().last_handle;
  state().plans[result].transform = std::move(transform);
}

void make_plan(Plan& plan, Transform transform, std::size_t* work_size) {
  require_or(CUFFT_INVALID_PLAN, !plan.transform, "the handle already has a plan");
  if (work_size != nullptr) tell_work_size(plan, transform, work_size);
  plan.transform = std::move(transform);
}

// Without `type`, that of the plan.
cufftResult execute(cufftHandle handle, std::optional<cufftType> type, void* in, void* out, int direction,
                    const char* name = __builtin_FUNCTION()) {
  const auto body = [&] {
    const Plan& plan = plan_of(handle);
    const Transform& transform = plan.made();
    require_or(CUFFT_INVALID_PLAN, plan.devices.empty(),
               "a plan for several devices needs cufftXtExecDescriptor");
    require(!type || (types_of(*type).in == transform.in.type->id &&
                      types_of(*type).out == transform.out.type->id),
            "the plan is from {} to {}", transform.in.type->name, transform.out.type->name);
    if (transform.is_complex()) require_direction(direction);
    const std::size_t alignment = std::max(transform.in.type->size, transform.out.type->size);
    for (const auto& [pointer, role] : {std::pair{in, "the input"}, {out, "the output"}}) {
      require(reinterpret_cast<std::uintptr_t>(pointer) % alignment == 0,
              "{} is not aligned to {} bytes, the size of a complex element", role, alignment);
    }
    require_or(CUFFT_NO_WORKSPACE, plan.allocates_work_area || plan.work_area != nullptr,
               "the plan allocates no work area, and cufftSetWorkArea has given it none");
    require_fftw();
    queue(plan.stream, [=, area = plan.work_area](Operands& use) {
      if (area != nullptr)
        use.touch_all(area, 1, work_size_of(transform), abi::access::writes, "the work area");
      run(transform, in, out, direction, use);
    });
  };
  return fft_call(body, name);
}

// The properties tune NVIDIA's planner, and have no effect on a result.
long long& property_of(cufftHandle handle, cufftProperty property) {
  Plan& plan = plan_of(handle);
  require_or(CUFFT_NOT_SUPPORTED,
             property == NVFFT_PLAN_PROPERTY_INT64_PATIENT_JIT ||
                 property == NVFFT_PLAN_PROPERTY_INT64_MAX_NUM_HOST_THREADS,
             "{} is not a cufftProperty", static_cast<int>(property));
  return plan.properties[property];
}

}  // namespace

const Transform& Plan::made() const {
  if (!transform)
    fail(cudaErrorInvalidResourceHandle, "the handle has no plan yet; call cufftMakePlan first");
  return *transform;
}

Plan& plan_of(cufftHandle handle) {
  const auto found = state().plans.find(handle);
  require_or(CUFFT_INVALID_PLAN, found != state().plans.end(), "the plan was destroyed or never created");
  return found->second;
}

cufftResult status_of(cudaError_t error) {
  switch (error) {
    case cudaSuccess:
      return CUFFT_SUCCESS;
    case cudaErrorInvalidResourceHandle:
      return CUFFT_INVALID_PLAN;
    case cudaErrorMemoryAllocation:
      return CUFFT_ALLOC_FAILED;
    case cudaErrorInvalidValue:
      return CUFFT_INVALID_VALUE;
    case cudaErrorInvalidDevice:
      return CUFFT_INVALID_DEVICE;
    case cudaErrorNotSupported:
      return CUFFT_NOT_SUPPORTED;
    default:
      return CUFFT_EXEC_FAILED;
  }
}

void require_direction(int direction) {
  require(direction == CUFFT_FORWARD || direction == CUFFT_INVERSE,
          "the direction is {}, and neither CUFFT_FORWARD nor CUFFT_INVERSE", direction);
}

}  // namespace warpsan::api::fft

using namespace warpsan::api::fft;

cufftResult cufftGetVersion(int* version) {
  return fft_call([&] { deref(version) = CUFFT_VERSION; });
}

cufftResult cufftGetProperty(libraryPropertyType type, int* value) {
  return fft_call(
      [&] { deref(value) = version_part(type, CUFFT_VER_MAJOR, CUFFT_VER_MINOR, CUFFT_VER_PATCH); });
}

cufftResult cufftCreate(cufftHandle* plan) {
  return fft_call([&] { add_plan(plan, std::nullopt); });
}

// NVIDIA's frees the plan's device memory here, which waits for the device.
cufftResult cufftDestroy(cufftHandle plan) {
  return fft_call([&] {
    plan_of(plan);
    state().plans.erase(plan);
    context().scheduler.wait(device().queues.all);
  });
}

cufftResult cufftSetStream(cufftHandle plan, cudaStream_t stream) {
  return fft_call([&] { plan_of(plan).stream = stream; });
}

cufftResult cufftSetAutoAllocation(cufftHandle plan, int allocates) {
  return fft_call([&] { plan_of(plan).allocates_work_area = allocates != 0; });
}

cufftResult cufftSetWorkArea(cufftHandle plan, void* area) {
  return fft_call([&] { plan_of(plan).work_area = area; });
}

cufftResult cufftGetSize(cufftHandle plan, size_t* work_size) {
  return fft_call([&] { tell_work_size(plan_of(plan), plan_of(plan).made(), work_size); });
}

cufftResult cufftSetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long value) {
  return fft_call([&] { property_of(plan, property) = value; });
}

cufftResult cufftGetPlanPropertyInt64(cufftHandle plan, cufftProperty property, long long* value) {
  return fft_call([&] { deref(value) = property_of(plan, property); });
}

cufftResult cufftResetPlanProperty(cufftHandle plan, cufftProperty property) {
  return fft_call([&] { property_of(plan, property) = 0; });
}

// `transform` is an expression of the parameters that follow it.
#define WARPSAN_FFT_SHAPE(shape, transform, ...)                                       \
  cufftResult cufftPlan##shape(cufftHandle* plan, __VA_ARGS__) {                       \
    return fft_call([&] { add_plan(plan, transform); });                               \
  }                                                                                    \
  cufftResult cufftMakePlan##shape(cufftHandle plan, __VA_ARGS__, size_t* work_size) { \
    return fft_call([&] { make_plan(plan_of(plan), transform, work_size); });          \
  }                                                                                    \
  cufftResult cufftGetSize##shape(cufftHandle plan, __VA_ARGS__, size_t* work_size) {  \
    return fft_call([&] { tell_work_size(plan_of(plan), transform, work_size); });     \
  }                                                                                    \
  cufftResult cufftEstimate##shape(__VA_ARGS__, size_t* work_size) {                   \
    return fft_call([&] { tell_work_size({}, transform, work_size); });                \
  }
#define WARPSAN_STRIDED(...) \
  strided(rank, n, inembed, istride, idist, onembed, ostride, odist, types_of(__VA_ARGS__), batch)

WARPSAN_FFT_SHAPE(1d, packed({nx}, types_of(type), batch), int nx, cufftType type, int batch)
WARPSAN_FFT_SHAPE(2d, packed({nx, ny}, types_of(type)), int nx, int ny, cufftType type)
WARPSAN_FFT_SHAPE(3d, packed({nx, ny, nz}, types_of(type)), int nx, int ny, int nz, cufftType type)
WARPSAN_FFT_SHAPE(Many, WARPSAN_STRIDED(type), int rank, int* n, int* inembed, int istride, int idist,
                  int* onembed, int ostride, int odist, cufftType type, int batch)

cufftResult cufftMakePlanMany64(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, long long* onembed, long long ostride,
                                long long odist, cufftType type, long long batch, size_t* work_size) {
  return fft_call([&] { make_plan(plan_of(plan), WARPSAN_STRIDED(type), work_size); });
}

cufftResult cufftGetSizeMany64(cufftHandle plan, int rank, long long* n, long long* inembed,
                               long long istride, long long idist, long long* onembed, long long ostride,
                               long long odist, cufftType type, long long batch, size_t* work_size) {
  return fft_call([&] { tell_work_size(plan_of(plan), WARPSAN_STRIDED(type), work_size); });
}

cufftResult cufftXtMakePlanMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                                long long istride, long long idist, cudaDataType input_type,
                                long long* onembed, long long ostride, long long odist,
                                cudaDataType output_type, long long batch, size_t* work_size,
                                cudaDataType execution_type) {
  return fft_call(
      [&] { make_plan(plan_of(plan), WARPSAN_STRIDED(input_type, output_type, execution_type), work_size); });
}

cufftResult cufftXtGetSizeMany(cufftHandle plan, int rank, long long* n, long long* inembed,
                               long long istride, long long idist, cudaDataType input_type,
                               long long* onembed, long long ostride, long long odist,
                               cudaDataType output_type, long long batch, size_t* work_size,
                               cudaDataType execution_type) {
  return fft_call([&] {
    tell_work_size(plan_of(plan), WARPSAN_STRIDED(input_type, output_type, execution_type), work_size);
  });
}

cufftResult cufftExecC2C(cufftHandle plan, cufftComplex* in, cufftComplex* out, int direction) {
  return execute(plan, CUFFT_C2C, in, out, direction);
}

cufftResult cufftExecR2C(cufftHandle plan, cufftReal* in, cufftComplex* out) {
  return execute(plan, CUFFT_R2C, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecC2R(cufftHandle plan, cufftComplex* in, cufftReal* out) {
  return execute(plan, CUFFT_C2R, in, out, CUFFT_INVERSE);
}

cufftResult cufftExecZ2Z(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleComplex* out, int direction) {
  return execute(plan, CUFFT_Z2Z, in, out, direction);
}

cufftResult cufftExecD2Z(cufftHandle plan, cufftDoubleReal* in, cufftDoubleComplex* out) {
  return execute(plan, CUFFT_D2Z, in, out, CUFFT_FORWARD);
}

cufftResult cufftExecZ2D(cufftHandle plan, cufftDoubleComplex* in, cufftDoubleReal* out) {
  return execute(plan, CUFFT_Z2D, in, out, CUFFT_INVERSE);
}

cufftResult cufftXtExec(cufftHandle plan, void* in, void* out, int direction) {
  return execute(plan, std::nullopt, in, out, direction);
}

#define WARPSAN_UNSUPPORTED(name, ...)      \
  cufftResult name(__VA_ARGS__) {           \
    return fft_call([] { unsupported(); }); \
  }

// clang-format off
WARPSAN_UNSUPPORTED(cufftXtExecDescriptorR2C, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)
WARPSAN_UNSUPPORTED(cufftXtExecDescriptorC2R, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)
WARPSAN_UNSUPPORTED(cufftXtExecDescriptorD2Z, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)
WARPSAN_UNSUPPORTED(cufftXtExecDescriptorZ2D, cufftHandle, cudaLibXtDesc*, cudaLibXtDesc*)
WARPSAN_UNSUPPORTED(cufftXtSetWorkArea, cufftHandle, void**)
WARPSAN_UNSUPPORTED(cufftXtSetWorkAreaPolicy, cufftHandle, cufftXtWorkAreaPolicy, size_t*)
WARPSAN_UNSUPPORTED(cufftXtQueryPlan, cufftHandle, void*, cufftXtQueryType)
WARPSAN_UNSUPPORTED(cufftXtSetCallback, cufftHandle, void**, cufftXtCallbackType, void**)
WARPSAN_UNSUPPORTED(cufftXtClearCallback, cufftHandle, cufftXtCallbackType)
WARPSAN_UNSUPPORTED(cufftXtSetCallbackSharedSize, cufftHandle, cufftXtCallbackType, size_t)
WARPSAN_UNSUPPORTED(cufftXtSetJITCallback, cufftHandle, const char*, const void*, size_t, cufftXtCallbackType,
                    void**)
// clang-format on
