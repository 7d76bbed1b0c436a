// Pages of virtual memory, for the programs that test its checks.
#pragma once

#include <cuda.h>

#include "../expect.h"

constexpr size_t page = 2 << 20;
constexpr int page_words = page / sizeof(int);

inline int* reserve(size_t size) {
  CUdeviceptr base = 0;
  EXPECT(cudaFree(nullptr) == cudaSuccess && cuMemAddressReserve(&base, size, 0, 0, 0) == CUDA_SUCCESS);
  return reinterpret_cast<int*>(base);
}

inline void map(int* at) {
  const CUmemAllocationProp kind{
      CU_MEM_ALLOCATION_TYPE_PINNED, CU_MEM_HANDLE_TYPE_NONE, {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemGenericAllocationHandle memory;
  EXPECT(cuMemCreate(&memory, page, &kind, 0) == CUDA_SUCCESS);
  EXPECT(cuMemMap(reinterpret_cast<CUdeviceptr>(at), page, 0, memory, 0) == CUDA_SUCCESS);
  EXPECT(cuMemRelease(memory) == CUDA_SUCCESS);
}

inline void allow(int* at, CUmemAccess_flags flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE, int device = 0) {
  const CUmemAccessDesc access{{CU_MEM_LOCATION_TYPE_DEVICE, device}, flags};
  EXPECT(cuMemSetAccess(reinterpret_cast<CUdeviceptr>(at), page, &access, 1) == CUDA_SUCCESS);
}

inline void unmap(int* at) { EXPECT(cuMemUnmap(reinterpret_cast<CUdeviceptr>(at), page) == CUDA_SUCCESS); }
