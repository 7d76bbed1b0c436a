#include "runtime/context/arrays.h"

#include <algorithm>

#include "runtime/context/context.h"

namespace warpsan::runtime {
namespace {

constexpr std::size_t longest_side = 131072;
constexpr std::size_t cube_faces = 6;

bool fits(std::size_t start, std::size_t length, std::size_t limit) {
  return start <= limit && length <= limit - start;
}

}  // namespace

std::size_t texel_size_of(const cudaChannelFormatDesc& f) {
  const bool is_uniform = (f.y == 0 ? f.z == 0 : f.y == f.x) && f.z == f.w && (f.z == 0 || f.z == f.x);
  const bool is_integer = f.f == cudaChannelFormatKindSigned || f.f == cudaChannelFormatKindUnsigned;
  const bool is_sized = f.x == 32 || f.x == 16 || (f.x == 8 && is_integer);
  require(
      is_uniform && is_sized && (is_integer || f.f == cudaChannelFormatKindFloat),
      cudaErrorInvalidChannelDescriptor,
      "a texel has 1, 2 or 4 equal channels of 8, 16 or 32 bits; this one has ({}, {}, {}, {}) of kind {}",
      f.x, f.y, f.z, f.w, static_cast<int>(f.f));
  return (f.x + f.y + f.z + f.w) / 8;
}

cudaExtent Array::shape() const {
  return {extent.width * texel_size(), std::max<std::size_t>(extent.height, 1),
          std::max<std::size_t>(extent.depth, 1)};
}

Rows Array::box(const cudaPos& corner, const cudaExtent& size) const {
  const cudaExtent all = shape();
  require(fits(corner.x, size.width, all.width) && fits(corner.y, size.height, all.height) &&
              fits(corner.z, size.depth, all.depth),
          "{} bytes by {} by {} from ({}, {}, {}) do not fit in an array of {} bytes by {} by {}", size.width,
          size.height, size.depth, corner.x, corner.y, corner.z, all.width, all.height, all.depth);
  return {memory.get()->data + (corner.z * all.height + corner.y) * all.width + corner.x, all.width,
          all.width * all.height};
}

void* Array::run(std::size_t x, std::size_t y, std::size_t size) const {
  const cudaExtent all = shape();
  require(x < all.width && y < all.height && fits(y * all.width + x, size, all.width * all.height),
          "{} bytes from ({}, {}) do not fit in an array of {} bytes by {}", size, x, y, all.width,
          all.height);
  return memory.get()->data + y * all.width + x;
}

const Array& array_of(cudaArray_const_t handle) {
  const Array& array = *context().arrays[const_cast<cudaArray_t>(handle)];
  require(!array.memory.is_freed(), cudaErrorInvalidResourceHandle, "cudaDeviceReset has freed the array");
  return array;
}

void allocate_array(cudaArray_t* handle, const cudaChannelFormatDesc* format, const cudaExtent& extent,
                    unsigned flags) {
  cudaArray_t& result = deref(handle);
  require_flags(flags,
                cudaArrayLayered | cudaArraySurfaceLoadStore | cudaArrayCubemap | cudaArrayTextureGather);
  require(extent.width > 0 && std::max({extent.width, extent.height, extent.depth}) <= longest_side,
          "the width must be at least 1, and no side may exceed {}", longest_side);
  const bool is_layered = (flags & cudaArrayLayered) != 0;
  require(is_layered ? extent.depth > 0 : extent.depth == 0 || extent.height > 0,
          "a layered array needs a depth, and any other with a depth needs a height");
  const bool is_cube = extent.width == extent.height &&
                       (is_layered ? extent.depth % cube_faces == 0 : extent.depth == cube_faces);
  require(is_cube || (flags & cudaArrayCubemap) == 0, "a cubemap needs square faces, six for each layer");

  Array array{deref(format, "the format"), extent, flags};
  const cudaExtent shape = array.shape();
  array.memory = Held(&allocate(shape.width * shape.height * shape.depth, MemoryKind::device,
                                {.origin = AllocationNotes::Origin::internal}));
  result = context().arrays.add(std::make_shared<Array>(array));
}

void free_array(cudaArray_t array) {
  if (!array) return;
  synchronize_and_release(*array_of(array).memory.get());
  context().arrays.remove(array);
}

}  // namespace warpsan::runtime
