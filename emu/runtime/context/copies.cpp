// The ways of describing a copy that streams, graphs and kernels share, each reduced to a box.

#include "runtime/context/arrays.h"
#include "runtime/context/call.h"
#include "runtime/context/transfer.h"

namespace warpsan::runtime {
namespace {

const std::byte* advanced(const void* pointer, std::size_t bytes) {
  return pointer ? static_cast<const std::byte*>(pointer) + bytes : nullptr;
}

// `usual` is the direction between the symbol and the host.
void* symbol_bytes(const void* symbol, std::size_t offset, std::size_t size, cudaMemcpyKind kind,
                   cudaMemcpyKind usual) {
  const Allocation& variable = locate_symbol(symbol);
  require(kind == usual || kind == cudaMemcpyDeviceToDevice || kind == cudaMemcpyDefault,
          cudaErrorInvalidMemcpyDirection, "the direction does not have the symbol on the device");
  if (!variable.contains(variable.address() + offset, size)) {
    fail(cudaErrorInvalidValue, "{} bytes from offset {} do not fit in the {} bytes of {}", size, offset,
         variable.size, variable.describe());
  }
  return variable.data + offset;
}

}  // namespace

Rows rows_of(const cudaPitchedPtr& memory, const cudaPos& corner, const cudaExtent& extent) {
  require(extent.depth <= 1 || corner.y + extent.height <= memory.ysize,
          "rows {} to {} do not fit in slices of {} rows", corner.y, corner.y + extent.height, memory.ysize);
  const std::size_t slice_pitch = memory.pitch * memory.ysize;
  return {advanced(memory.ptr, corner.z * slice_pitch + corner.y * memory.pitch + corner.x), memory.pitch,
          slice_pitch};
}

Copy linear_copy(void* to, const void* from, std::size_t size, cudaMemcpyKind kind) {
  return {{to}, {from}, {size, 1, 1}, kind};
}

Copy copy_to_symbol(const void* symbol, const void* from, std::size_t size, std::size_t offset,
                    cudaMemcpyKind kind) {
  return linear_copy(symbol_bytes(symbol, offset, size, kind, cudaMemcpyHostToDevice), from, size, kind);
}

Copy copy_from_symbol(void* to, const void* symbol, std::size_t size, std::size_t offset,
                      cudaMemcpyKind kind) {
  return linear_copy(to, symbol_bytes(symbol, offset, size, kind, cudaMemcpyDeviceToHost), size, kind);
}

Copy copy_of(const cudaMemcpy3DParms& p) {
  require(!(p.dstArray && p.dstPtr.ptr) && !(p.srcArray && p.srcPtr.ptr),
          "one side has both an array and a pointer");
  // With an array on either side, the width counts its texels.
  const cudaArray_t array = p.dstArray ? p.dstArray : p.srcArray;
  const std::size_t texel = array ? array_of(array).texel_size() : 1;
  require(!p.srcArray || array_of(p.srcArray).texel_size() == texel,
          "the arrays have texels of different sizes");
  const cudaExtent extent{p.extent.width * texel, p.extent.height, p.extent.depth};
  const auto side = [&](cudaArray_t own, const cudaPitchedPtr& memory, const cudaPos& corner) {
    return own ? array_of(own).box({corner.x * texel, corner.y, corner.z}, extent)
               : rows_of(memory, corner, extent);
  };
  return {side(p.dstArray, p.dstPtr, p.dstPos), side(p.srcArray, p.srcPtr, p.srcPos), extent, p.kind};
}

}  // namespace warpsan::runtime
