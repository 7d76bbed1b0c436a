// The many signatures of copies and fills, each reduced to a box.
#include "api/driver/copies.h"

#include "api/driver/contexts.h"
#include "api/driver/forwarding.h"
#include "runtime/context/arrays.h"
#include "runtime/context/transfer.h"

using namespace warpsan;
using namespace warpsan::driver;
using runtime::Copy;
using runtime::deref;
using runtime::Fill;
using runtime::linear_copy;
using runtime::require;

namespace {

const runtime::Array& array_of(CUarray array) { return runtime::array_of(as<cudaArray_const_t>(array)); }
void* bytes_of(CUarray array, std::size_t offset, std::size_t size) {
  return array_of(array).run(offset, 0, size);
}

Copy peer_copy(CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context,
               std::size_t size) {
  device_of(to_context);
  device_of(from_context);
  return linear_copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDeviceToDevice);
}

// The three structs name the members that they share alike.
template <class Description>
CUDA_MEMCPY3D as_box(const Description* description) {
  const Description& d = deref(description, "the pointer to the parameters");
  CUDA_MEMCPY3D box{};
  std::tie(box.srcXInBytes, box.srcY, box.srcMemoryType, box.srcHost, box.srcDevice, box.srcArray,
           box.srcPitch) =
      std::tie(d.srcXInBytes, d.srcY, d.srcMemoryType, d.srcHost, d.srcDevice, d.srcArray, d.srcPitch);
  std::tie(box.dstXInBytes, box.dstY, box.dstMemoryType, box.dstHost, box.dstDevice, box.dstArray,
           box.dstPitch) =
      std::tie(d.dstXInBytes, d.dstY, d.dstMemoryType, d.dstHost, d.dstDevice, d.dstArray, d.dstPitch);
  std::tie(box.WidthInBytes, box.Height, box.Depth) = std::tuple(d.WidthInBytes, d.Height, 1);
  if constexpr (requires { d.Depth; })
    std::tie(box.srcZ, box.srcHeight, box.dstZ, box.dstHeight, box.Depth) =
        std::tie(d.srcZ, d.srcHeight, d.dstZ, d.dstHeight, d.Depth);
  return box;
}

template <class Description>
Copy box_copy(const Description* description) {
  return runtime::copy_of(runtime_form_of(as_box(description)));
}

template <class Value>
Fill fill_of(CUdeviceptr to, std::size_t pitch, Value value, std::size_t width, std::size_t height) {
  require(to % sizeof value == 0 && (height <= 1 || pitch % sizeof value == 0),
          "the destination or its pitch is not a multiple of {} bytes", sizeof value);
  require(width <= SIZE_MAX / sizeof value, "the size does not fit in 64 bits");
  return {{pointer_of(to), pitch}, {width * sizeof value, height, 1}, value, sizeof value};
}

}  // namespace

cudaMemcpy3DParms driver::runtime_form_of(const CUDA_MEMCPY3D& c) {
  for (const CUmemorytype type : {c.srcMemoryType, c.dstMemoryType})
    require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED, "{} is not a CUmemorytype",
            static_cast<int>(type));
  const bool from_array = c.srcMemoryType == CU_MEMORYTYPE_ARRAY,
             to_array = c.dstMemoryType == CU_MEMORYTYPE_ARRAY;
  const bool from_host = c.srcMemoryType == CU_MEMORYTYPE_HOST,
             to_host = c.dstMemoryType == CU_MEMORYTYPE_HOST;
  // The runtime counts in texels where there is an array.
  const std::size_t texel =
      from_array || to_array ? array_of(to_array ? c.dstArray : c.srcArray).texel_size() : 1;
  const auto texels = [&](std::size_t bytes) {
    require(bytes % texel == 0, "{} bytes are no whole number of the array's texels", bytes);
    return bytes / texel;
  };
  // A pitch or a height of 0 is that of the box.
  const auto pitched = [&](const void* first, std::size_t pitch, std::size_t height) {
    return cudaPitchedPtr{const_cast<void*>(first), pitch != 0 ? pitch : c.WidthInBytes, c.WidthInBytes,
                          height != 0 ? height : c.Height};
  };

  cudaMemcpy3DParms p{};
  if (from_array)
    p.srcArray = as<cudaArray_t>(c.srcArray);
  else
    p.srcPtr = pitched(from_host ? c.srcHost : pointer_of(c.srcDevice), c.srcPitch, c.srcHeight);
  if (to_array)
    p.dstArray = as<cudaArray_t>(c.dstArray);
  else
    p.dstPtr = pitched(to_host ? c.dstHost : pointer_of(c.dstDevice), c.dstPitch, c.dstHeight);
  p.srcPos = {from_array ? texels(c.srcXInBytes) : c.srcXInBytes, c.srcY, c.srcZ};
  p.dstPos = {to_array ? texels(c.dstXInBytes) : c.dstXInBytes, c.dstY, c.dstZ};
  p.extent = {texels(c.WidthInBytes), c.Height, c.Depth};
  p.kind = c.srcMemoryType == CU_MEMORYTYPE_UNIFIED || c.dstMemoryType == CU_MEMORYTYPE_UNIFIED
               ? cudaMemcpyDefault
           : from_host ? (to_host ? cudaMemcpyHostToHost : cudaMemcpyHostToDevice)
                       : (to_host ? cudaMemcpyDeviceToHost : cudaMemcpyDeviceToDevice);
  return p;
}

#define WARPSAN_PLAIN(name, transfer, ...)                              \
  CUresult name(__VA_ARGS__) {                                          \
    return driver::device_call([&] { issue(transfer, std::nullopt); }); \
  }

// The same, and its twin that takes a stream as well.
#define WARPSAN_TRANSFER(name, async_name, transfer, ...)                                                \
  WARPSAN_PLAIN(name, transfer, __VA_ARGS__)                                                             \
  CUresult async_name(__VA_ARGS__, CUstream stream) {                                                    \
    return forward<Needs::init>([&] { return runtime::device_call([&] { issue(transfer, stream); }); }); \
  }

#define WARPSAN_FILLS(bits, Value)                                                                      \
  WARPSAN_TRANSFER(cuMemsetD##bits##_v2, cuMemsetD##bits##Async, fill_of(to, 0, value, count, 1),       \
                   CUdeviceptr to, Value value, size_t count)                                           \
  WARPSAN_TRANSFER(cuMemsetD2D##bits##_v2, cuMemsetD2D##bits##Async,                                    \
                   fill_of(to, pitch, value, width, height), CUdeviceptr to, size_t pitch, Value value, \
                   size_t width, size_t height)

// clang-format off
WARPSAN_TRANSFER(cuMemcpy, cuMemcpyAsync,
                 linear_copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDefault),
                 CUdeviceptr to, CUdeviceptr from, size_t size)
WARPSAN_TRANSFER(cuMemcpyHtoD_v2, cuMemcpyHtoDAsync_v2,
                 linear_copy(pointer_of(to), from, size, cudaMemcpyHostToDevice),
                 CUdeviceptr to, const void* from, size_t size)
WARPSAN_TRANSFER(cuMemcpyDtoH_v2, cuMemcpyDtoHAsync_v2,
                 linear_copy(to, pointer_of(from), size, cudaMemcpyDeviceToHost),
                 void* to, CUdeviceptr from, size_t size)
WARPSAN_TRANSFER(cuMemcpyDtoD_v2, cuMemcpyDtoDAsync_v2,
                 linear_copy(pointer_of(to), pointer_of(from), size, cudaMemcpyDeviceToDevice),
                 CUdeviceptr to, CUdeviceptr from, size_t size)
WARPSAN_TRANSFER(cuMemcpyPeer, cuMemcpyPeerAsync, peer_copy(to, to_context, from, from_context, size),
                 CUdeviceptr to, CUcontext to_context, CUdeviceptr from, CUcontext from_context, size_t size)
WARPSAN_TRANSFER(cuMemcpy2D_v2, cuMemcpy2DAsync_v2, box_copy(copy), const CUDA_MEMCPY2D* copy)
WARPSAN_TRANSFER(cuMemcpy3D_v2, cuMemcpy3DAsync_v2, box_copy(copy), const CUDA_MEMCPY3D* copy)
WARPSAN_TRANSFER(cuMemcpy3DPeer, cuMemcpy3DPeerAsync, box_copy(copy), const CUDA_MEMCPY3D_PEER* copy)
WARPSAN_PLAIN(cuMemcpy2DUnaligned_v2, box_copy(copy), const CUDA_MEMCPY2D* copy)

WARPSAN_TRANSFER(cuMemcpyHtoA_v2, cuMemcpyHtoAAsync_v2,
                 linear_copy(bytes_of(to, offset, size), from, size, cudaMemcpyHostToDevice),
                 CUarray to, size_t offset, const void* from, size_t size)
WARPSAN_TRANSFER(cuMemcpyAtoH_v2, cuMemcpyAtoHAsync_v2,
                 linear_copy(to, bytes_of(from, offset, size), size, cudaMemcpyDeviceToHost),
                 void* to, CUarray from, size_t offset, size_t size)
WARPSAN_PLAIN(cuMemcpyDtoA_v2,
              linear_copy(bytes_of(to, offset, size), pointer_of(from), size, cudaMemcpyDeviceToDevice),
              CUarray to, size_t offset, CUdeviceptr from, size_t size)
WARPSAN_PLAIN(cuMemcpyAtoD_v2,
              linear_copy(pointer_of(to), bytes_of(from, offset, size), size, cudaMemcpyDeviceToDevice),
              CUdeviceptr to, CUarray from, size_t offset, size_t size)
WARPSAN_PLAIN(cuMemcpyAtoA_v2,
              linear_copy(bytes_of(to, to_x, size), bytes_of(from, from_x, size), size, cudaMemcpyDeviceToDevice),
              CUarray to, size_t to_x, CUarray from, size_t from_x, size_t size)

WARPSAN_FILLS(8, unsigned char)
WARPSAN_FILLS(16, unsigned short)
WARPSAN_FILLS(32, unsigned)

WARPSAN_TWIN(init, 8, cuMemcpyBatchAsync_v2, cudaMemcpyBatchAsync)
// clang-format on
