// CUDA arrays. Here their texels are packed row after row in one device allocation.
#pragma once

#include <cstddef>

#include "runtime/context/memory.h"
#include "runtime/context/transfer.h"

namespace warpsan::runtime {

// The size of a texel, once the format has been checked.
std::size_t texel_size_of(const cudaChannelFormatDesc& format);

struct Array {
  cudaChannelFormatDesc format;
  cudaExtent extent;  // In texels, as it was given: 0 for a dimension that it does not have.
  unsigned flags;
  Held memory{};

  [[nodiscard]] std::size_t texel_size() const { return texel_size_of(format); }
  // The width is in bytes, and no extent is 0.
  [[nodiscard]] cudaExtent shape() const;

  // These count x and widths in bytes, and fail if the part is not inside the array.
  [[nodiscard]] Rows box(const cudaPos& corner, const cudaExtent& size) const;
  // Bytes that go on from the end of one row to the start of the next.
  [[nodiscard]] void* run(std::size_t x, std::size_t y, std::size_t size) const;
};

const Array& array_of(cudaArray_const_t handle);

void allocate_array(cudaArray_t* handle, const cudaChannelFormatDesc* format, const cudaExtent& extent,
                    unsigned flags);
void free_array(cudaArray_t array);

}  // namespace warpsan::runtime
