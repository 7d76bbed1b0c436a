// Devices and streams: what libc10_cuda and libtorch_cuda give to PyTorch's core and to extensions.
#include "device.h"

#include <ATen/cuda/CUDAContext.h>
#include <ATen/detail/CUDAHooksInterface.h>
#include <c10/cuda/CUDAGuard.h>

#include <array>
#include <map>
#include <mutex>

namespace c10::cuda {
namespace {

// A stream's id is its cudaStream_t.
thread_local std::array<StreamId, C10_COMPILE_TIME_MAX_GPUS> current_streams{};

DeviceIndex or_current(DeviceIndex device) {
  TORCH_CHECK(device < device_count(), "CUDA error: invalid device ordinal");
  return device < 0 ? current_device() : device;
}

}  // namespace

void c10_cuda_check_implementation(std::int32_t error, const char*, const char*, std::uint32_t, bool) {
  if (error == cudaSuccess) return;
  cudaGetLastError();
  throw AcceleratorError({}, error, str("CUDA error: ", cudaGetErrorString(static_cast<cudaError_t>(error))));
}

const char* get_cuda_check_suffix() noexcept { return ""; }

void warn_or_error_on_sync() { TORCH_WARN("called a synchronizing CUDA operation"); }

DeviceIndex device_count() noexcept {
  static const int count = [] {
    int found = 0;
    cudaGetDeviceCount(&found);
    return found;
  }();
  return static_cast<DeviceIndex>(count);
}

DeviceIndex device_count_ensure_non_zero() { return device_count(); }

cudaError_t GetDeviceCount(int* count) { return cudaGetDeviceCount(count); }

cudaError_t GetDevice(DeviceIndex* device) {
  int ordinal = 0;
  const cudaError_t error = device_count() > 1 ? cudaGetDevice(&ordinal) : cudaSuccess;
  *device = static_cast<DeviceIndex>(ordinal);
  return error;
}

DeviceIndex current_device() {
  DeviceIndex device = 0;
  C10_CUDA_CHECK(GetDevice(&device));
  return device;
}

cudaError_t SetDevice(DeviceIndex device, bool) {
  return device == current_device() ? cudaSuccess : cudaSetDevice(device);
}

cudaError_t MaybeSetDevice(DeviceIndex device) { return SetDevice(device); }

void set_device(DeviceIndex device, bool) { C10_CUDA_CHECK(SetDevice(device)); }

DeviceIndex ExchangeDevice(DeviceIndex device) {
  const DeviceIndex before = current_device();
  set_device(device);
  return before;
}

DeviceIndex MaybeExchangeDevice(DeviceIndex device) { return ExchangeDevice(device); }

void device_synchronize() { C10_CUDA_CHECK(cudaDeviceSynchronize()); }

bool hasPrimaryContext(DeviceIndex) { return true; }

cudaStream_t CUDAStream::stream() const { return reinterpret_cast<cudaStream_t>(id()); }

bool CUDAStream::query() const {
  const CUDAGuard guard(device_index());
  const cudaError_t error = cudaStreamQuery(stream());
  if (error != cudaErrorNotReady) C10_CUDA_CHECK(error);
  return error == cudaSuccess;
}

void CUDAStream::synchronize() const {
  const CUDAGuard guard(device_index());
  C10_CUDA_CHECK(cudaStreamSynchronize(stream()));
}

CUDAStream getStreamFromExternal(cudaStream_t stream, DeviceIndex device) {
  return CUDAStream(Stream(Stream::UNSAFE, {kCUDA, or_current(device)}, reinterpret_cast<StreamId>(stream)));
}

// Always a new one. PyTorch's pool repeats after 32, which would hide the races between two that are the
// same.
CUDAStream getStreamFromPool(int priority, DeviceIndex device) {
  const CUDAGuard guard(or_current(device));
  cudaStream_t stream = nullptr;
  C10_CUDA_CHECK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, priority));
  return getStreamFromExternal(stream, device);
}

CUDAStream getStreamFromPool(bool has_high_priority, DeviceIndex device) {
  return getStreamFromPool(has_high_priority ? -1 : 0, device);
}

CUDAStream getDefaultCUDAStream(DeviceIndex device) { return getStreamFromExternal(nullptr, device); }

CUDAStream getCurrentCUDAStream(DeviceIndex device) {
  return getStreamFromExternal(reinterpret_cast<cudaStream_t>(current_streams.at(or_current(device))),
                               device);
}

void setCurrentCUDAStream(CUDAStream stream) { current_streams.at(stream.device_index()) = stream.id(); }

std::ostream& operator<<(std::ostream& text, const CUDAStream& stream) { return text << stream.unwrap(); }

namespace impl {
C10_REGISTER_GUARD_IMPL(CUDA, CUDAGuardImpl)
}  // namespace impl

}  // namespace c10::cuda

namespace at::cuda {
namespace {

// One for each thread and device, set to the current stream.
template <class Handle, class Create, class SetStream>
Handle handle_of_library(Create create, SetStream set_stream) {
  thread_local std::map<DeviceIndex, Handle> handles;
  Handle& handle = handles[current_device()];
  TORCH_CHECK((handle != nullptr || create(&handle) == 0) && set_stream(handle, getCurrentCUDAStream()) == 0,
              "CUDA error: a library's handle cannot be made");
  return handle;
}

}  // namespace

cudaDeviceProp* getDeviceProperties(DeviceIndex device) {
  static std::vector<cudaDeviceProp> all = [] {
    std::vector<cudaDeviceProp> found(device_count());
    for (int n = 0; n < device_count(); ++n) C10_CUDA_CHECK(cudaGetDeviceProperties(&found[n], n));
    return found;
  }();
  return &all.at(device < 0 ? current_device() : device);
}

cudaDeviceProp* getCurrentDeviceProperties() { return getDeviceProperties(-1); }

int warp_size() { return getCurrentDeviceProperties()->warpSize; }

Allocator* getCUDADeviceAllocator() { return warpsan::pytorch::device_allocator(); }

cublasHandle_t getCurrentCUDABlasHandle(bool) {
  return handle_of_library<cublasHandle_t>(cublasCreate, cublasSetStream);
}

cusparseHandle_t getCurrentCUDASparseHandle() {
  return handle_of_library<cusparseHandle_t>(cusparseCreate, cusparseSetStream);
}

cusolverDnHandle_t getCurrentCUDASolverDnHandle() {
  return handle_of_library<cusolverDnHandle_t>(cusolverDnCreate, cusolverDnSetStream);
}

cublasLtHandle_t getCurrentCUDABlasLtHandle() {
  return handle_of_library<cublasLtHandle_t>(cublasLtCreate,
                                             [](cublasLtHandle_t, cudaStream_t) { return 0; });
}

namespace blas {
const char* _cublasGetErrorEnum(cublasStatus_t status) { return cublasGetStatusName(status); }
}  // namespace blas

}  // namespace at::cuda

namespace at {

struct CUDAHooks : CUDAHooksInterface {
  explicit CUDAHooks(CUDAHooksArgs) {}

  void init() const override {}
  bool isBuilt() const override { return true; }
  bool isAvailable() const override { return true; }
  bool hasCUDA() const override { return true; }
  bool hasCUDART() const override { return true; }
  long versionCUDART() const override { return CUDART_VERSION; }
  std::string showConfig() const override { return "  - CUDA, as warpsan models it\n"; }
  bool hasPrimaryContext(DeviceIndex) const override { return true; }

  int getNumGPUs() const override { return c10::cuda::device_count(); }
  DeviceIndex deviceCount() const override { return c10::cuda::device_count(); }
  DeviceIndex current_device() const override { return c10::cuda::current_device(); }
  DeviceIndex getCurrentDevice() const override { return c10::cuda::current_device(); }
  void deviceSynchronize(DeviceIndex device) const override {
    const c10::cuda::CUDAGuard guard(device);
    c10::cuda::device_synchronize();
  }

  Allocator* getCUDADeviceAllocator() const override { return warpsan::pytorch::device_allocator(); }
  Allocator* getPinnedMemoryAllocator() const override { return warpsan::pytorch::pinned_allocator(); }
  bool isPinnedPtr(const void* data) const override { return attributes_of(data).type == cudaMemoryTypeHost; }
  Device getDeviceFromPtr(void* data) const override {
    return {kCUDA, static_cast<DeviceIndex>(attributes_of(data).device)};
  }

  const Generator& getDefaultGenerator(DeviceIndex device) const override {
    return warpsan::pytorch::default_generator(device < 0 ? current_device() : device);
  }
  Generator getNewGenerator(DeviceIndex device) const override {
    return warpsan::pytorch::new_generator(device < 0 ? current_device() : device);
  }

 private:
  static cudaPointerAttributes attributes_of(const void* data) {
    cudaPointerAttributes attributes{};
    if (data != nullptr) C10_CUDA_CHECK(cudaPointerGetAttributes(&attributes, data));
    return attributes;
  }
};

REGISTER_CUDA_HOOKS(CUDAHooks);

}  // namespace at
