"""A transpose as a PyTorch extension. With the argument `broken`, a barrier is missing."""

import sys

import torch
from torch.utils.cpp_extension import load_inline

SOURCE = r"""
#include <c10/cuda/CUDAException.h>
#include <c10/cuda/CUDAGuard.h>

constexpr int SIDE = 16;

__global__ void transpose_tiles(const float* x, float* y, int n, bool broken) {
  __shared__ float tile[SIDE][SIDE];
  int left = blockIdx.x * SIDE, top = blockIdx.y * SIDE;
  tile[threadIdx.y][threadIdx.x] = x[(top + threadIdx.y) * n + left + threadIdx.x];
  if (!broken) __syncthreads();
  y[(left + threadIdx.y) * n + top + threadIdx.x] = tile[threadIdx.x][threadIdx.y];
}

torch::Tensor transpose(torch::Tensor x, bool broken) {
  const c10::cuda::CUDAGuard guard(x.device());
  torch::Tensor y = torch::empty_like(x);
  int n = x.size(0);
  transpose_tiles<<<dim3(n / SIDE, n / SIDE), dim3(SIDE, SIDE), 0, c10::cuda::getCurrentCUDAStream()>>>(
      x.data_ptr<float>(), y.data_ptr<float>(), n, broken);
  C10_CUDA_KERNEL_LAUNCH_CHECK();
  return y;
}
"""

extension = load_inline("transpose", "torch::Tensor transpose(torch::Tensor x, bool broken);", SOURCE,
                        functions=["transpose"])
x = torch.randn(64, 64, device="cuda")
torch.testing.assert_close(extension.transpose(x, "broken" in sys.argv), x.T)
print("ok")
