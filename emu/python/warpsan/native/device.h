// The device "cuda" for a CPU build of PyTorch. Tensors live in warpsan's memory, and PyTorch's own operators
// run on its CPU kernels. Tested with the versions in ../adapters/pytorch.py, which compiles these files.
#pragma once

#include <ATen/core/Generator.h>
#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAStream.h>

#include <vector>

#include "abi/scripts.h"

namespace warpsan::pytorch {

using at::Tensor;

inline void check(int error) { C10_CUDA_CHECK(static_cast<cudaError_t>(error)); }

c10::Allocator* device_allocator();
c10::Allocator* pinned_allocator();
bool is_pinned(const Tensor& tensor);
// For reports.
void name_storage_of(const Tensor& tensor);

// The generator of a device's random numbers is a CPU's, inside one that names the device.
const at::Generator& default_generator(c10::DeviceIndex device);
at::Generator new_generator(c10::DeviceIndex device);

// Adds the runs of bytes that its elements lie in.
void add_bytes_of(const Tensor& tensor, bool reads, bool writes, std::vector<WarpsanOperand>& runs);

// From now on, the CPU's operators are checked where they touch pinned memory.
void watch_pinned_tensors();

}  // namespace warpsan::pytorch
