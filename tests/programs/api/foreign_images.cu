// What NVIDIA's compilers make is refused, with advice. So is what the driver API does not model.
// expect: unsupported
// says: warpsan cannot load a PTX module
// says: warpsan cannot load a cubin
// says: warpsan cannot load a fatbin
// says: give the kernels' source to NVRTC
// says: warpsan does not model cuGreenCtxDestroy
// seeds: 1
#include <cuda.h>

#include <cassert>

int main() {
  CUcontext context;
  cuInit(0);
  cuCtxCreate(&context, 0, 0);  // As before CUDA 13.
  CUmodule module;
  cudaLibrary_t library;
  const unsigned fatbin[] = {0xba55ed50, 0};
  assert(cuModuleLoadData(&module, ".version 8.0\n.target sm_80\n") == CUDA_ERROR_NOT_SUPPORTED);  // <- here
  assert(cudaLibraryLoadData(&library, "\177ELF", 0, 0, 0, 0, 0, 0) == cudaErrorNotSupported);     // <- here
  assert(cuModuleLoadFatBinary(&module, fatbin) == CUDA_ERROR_NOT_SUPPORTED);                      // <- here
  assert(cuGreenCtxDestroy(nullptr) == CUDA_ERROR_NOT_SUPPORTED);                                  // <- here
}
