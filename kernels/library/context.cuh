// The host side that all kernels of the library share: errors, device memory, and where work is queued.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <cstddef>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace kernels {

struct CudaError : std::runtime_error {
  explicit CudaError(cudaError_t code)
      : std::runtime_error(std::string("CUDA error: ") + cudaGetErrorString(code)), code(code) {}
  cudaError_t code;
};

inline void check(cudaError_t code) {
  if (code != cudaSuccess) throw CudaError(code);
}

__host__ __device__ constexpr std::size_t divide_up(std::size_t count, std::size_t unit) {
  return count / unit + (count % unit != 0 ? 1 : 0);
}

// An array in device memory. Its copies use the default stream.
template <class T>
class DeviceArray {
 public:
  DeviceArray() = default;

  explicit DeviceArray(std::size_t size) : size_(size) {
    T* data = nullptr;
    if (size != 0) check(cudaMalloc(&data, size * sizeof(T)));
    data_.reset(data);
  }

  DeviceArray(const T* host, std::size_t size) : DeviceArray(size) {
    if (size != 0) check(cudaMemcpy(data(), host, size * sizeof(T), cudaMemcpyHostToDevice));
  }

  explicit DeviceArray(const std::vector<T>& host) : DeviceArray(host.data(), host.size()) {}

  T* data() const { return data_.get(); }
  std::size_t size() const { return size_; }

  std::vector<T> to_host() const {
    std::vector<T> host(size_);
    if (size_ != 0) check(cudaMemcpy(host.data(), data(), size_ * sizeof(T), cudaMemcpyDeviceToHost));
    return host;
  }

 private:
  struct Free {
    void operator()(T* data) const { cudaFree(data); }
  };

  std::unique_ptr<T, Free> data_;
  std::size_t size_ = 0;
};

// A stream of the current device, and scratch memory for the calls that are queued there. Calls that may run
// at the same time need a context each.
class Context {
 public:
  // Kernels that loop over their input get at most `block_limit` blocks. With 0 they fill the device.
  explicit Context(cudaStream_t stream = nullptr, unsigned block_limit = 0)
      : stream_(stream), block_limit_(block_limit) {
    int device = 0;
    check(cudaGetDevice(&device));
    check(cudaDeviceGetAttribute(&multiprocessors_, cudaDevAttrMultiProcessorCount, device));
  }

  cudaStream_t stream() const { return stream_; }

  // The grid for a kernel that has work for `wanted` blocks: at least one block, and no more than the device
  // holds `waves` times over.
  template <class Kernel>
  unsigned grid_for(Kernel kernel, int threads, std::size_t wanted, unsigned waves = 1) const {
    int resident = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, threads, 0));
    const unsigned most = block_limit_ != 0 ? block_limit_ : resident * multiprocessors_ * waves;
    return static_cast<unsigned>(std::max<std::size_t>(1, std::min<std::size_t>(wanted, most)));
  }

  // Memory that work in the stream may use until the next call. It only grows, and growing waits for the
  // device.
  std::byte* scratch(std::size_t bytes) {
    if (bytes > scratch_.size()) {
      scratch_ = {};
      scratch_ = DeviceArray<std::byte>(bytes);
    }
    return scratch_.data();
  }

 private:
  cudaStream_t stream_;
  unsigned block_limit_;
  int multiprocessors_ = 0;
  DeviceArray<std::byte> scratch_;
};

// Divides one piece of scratch memory among several arrays.
class ScratchLayout {
 public:
  template <class T>
  struct Part {
    std::size_t offset;
    T* in(std::byte* scratch) const { return reinterpret_cast<T*>(scratch + offset); }
  };

  template <class T>
  Part<T> add(std::size_t count) {
    constexpr std::size_t kAlignment = 256;
    const Part<T> part{bytes_};
    bytes_ += divide_up(count * sizeof(T), kAlignment) * kAlignment;
    return part;
  }

  std::size_t bytes() const { return bytes_; }

 private:
  std::size_t bytes_ = 0;
};

}  // namespace kernels
