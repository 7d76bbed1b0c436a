// PyTorch's build makes this header only for a GPU.
#pragma once

#define C10_CUDA_BUILD_SHARED_LIBS
