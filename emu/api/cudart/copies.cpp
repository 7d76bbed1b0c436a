// The many signatures of copies and fills, each reduced to a box.
#include "runtime/context/arrays.h"
#include "runtime/context/devices.h"
#include "runtime/context/transfer.h"

using namespace warpsan;
using namespace warpsan::runtime;

namespace {

Copy planar_copy(const Rows& to, const Rows& from, std::size_t width, std::size_t height,
                 cudaMemcpyKind kind) {
  return {to, from, {width, height, 1}, kind};
}

Copy peer_copy(void* to, int to_device, const void* from, int from_device, std::size_t size) {
  device_at(to_device);
  device_at(from_device);
  return linear_copy(to, from, size, cudaMemcpyDeviceToDevice);
}

Copy peer_copy(const cudaMemcpy3DPeerParms* parameters) {
  const cudaMemcpy3DPeerParms& p = deref(parameters, "the pointer to the parameters");
  device_at(p.dstDevice);
  device_at(p.srcDevice);
  return copy_of(
      {p.srcArray, p.srcPos, p.srcPtr, p.dstArray, p.dstPos, p.dstPtr, p.extent, cudaMemcpyDeviceToDevice});
}

Copy box_copy(const cudaMemcpy3DParms* parameters) {
  return copy_of(deref(parameters, "the pointer to the parameters"));
}

Rows array_plane(cudaArray_const_t array, std::size_t x, std::size_t y, std::size_t width,
                 std::size_t height) {
  return array_of(array).box({x, y, 0}, {width, height, 1});
}

Fill fill_of(const Rows& to, int value, const cudaExtent& extent) {
  return {to, extent, static_cast<std::uint8_t>(value)};
}

}  // namespace

// Defines a function and its ...Async twin, which takes a stream as well.
#define WARPSAN_TRANSFER(name, transfer, ...)                   \
  cudaError_t name(__VA_ARGS__) {                               \
    return device_call([&] { issue(transfer, std::nullopt); }); \
  }                                                             \
  cudaError_t name##Async(__VA_ARGS__, cudaStream_t stream) {   \
    return device_call([&] { issue(transfer, stream); });       \
  }

// clang-format off
WARPSAN_TRANSFER(cudaMemcpy, linear_copy(to, from, size, kind),
                 void* to, const void* from, size_t size, cudaMemcpyKind kind)
WARPSAN_TRANSFER(cudaMemcpy2D, planar_copy({to, to_pitch}, {from, from_pitch}, width, height, kind),
                 void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height,
                 cudaMemcpyKind kind)
WARPSAN_TRANSFER(cudaMemcpy3D, box_copy(copy),
                 const cudaMemcpy3DParms* copy)
WARPSAN_TRANSFER(cudaMemcpyPeer, peer_copy(to, to_device, from, from_device, size),
                 void* to, int to_device, const void* from, int from_device, size_t size)
WARPSAN_TRANSFER(cudaMemcpy3DPeer, peer_copy(copy),
                 const cudaMemcpy3DPeerParms* copy)
WARPSAN_TRANSFER(cudaMemcpyToSymbol, copy_to_symbol(symbol, from, size, offset, kind),
                 const void* symbol, const void* from, size_t size, size_t offset, cudaMemcpyKind kind)
WARPSAN_TRANSFER(cudaMemcpyFromSymbol, copy_from_symbol(to, symbol, size, offset, kind),
                 void* to, const void* symbol, size_t size, size_t offset, cudaMemcpyKind kind)

WARPSAN_TRANSFER(cudaMemcpyToArray, linear_copy(array_of(to).run(x, y, size), from, size, kind),
                 cudaArray_t to, size_t x, size_t y, const void* from, size_t size, cudaMemcpyKind kind)
WARPSAN_TRANSFER(cudaMemcpyFromArray, linear_copy(to, array_of(from).run(x, y, size), size, kind),
                 void* to, cudaArray_const_t from, size_t x, size_t y, size_t size, cudaMemcpyKind kind)
WARPSAN_TRANSFER(cudaMemcpy2DToArray,
                 planar_copy(array_plane(to, x, y, width, height), {from, pitch}, width, height, kind),
                 cudaArray_t to, size_t x, size_t y, const void* from, size_t pitch, size_t width,
                 size_t height, cudaMemcpyKind kind)
WARPSAN_TRANSFER(cudaMemcpy2DFromArray,
                 planar_copy({to, pitch}, array_plane(from, x, y, width, height), width, height, kind),
                 void* to, size_t pitch, cudaArray_const_t from, size_t x, size_t y, size_t width,
                 size_t height, cudaMemcpyKind kind)

WARPSAN_TRANSFER(cudaMemset, fill_of({to}, value, {size, 1, 1}),
                 void* to, int value, size_t size)
WARPSAN_TRANSFER(cudaMemset2D, fill_of({to, pitch}, value, {width, height, 1}),
                 void* to, size_t pitch, int value, size_t width, size_t height)
WARPSAN_TRANSFER(cudaMemset3D, fill_of(rows_of(to, {}, extent), value, extent),
                 cudaPitchedPtr to, int value, cudaExtent extent)
// clang-format on

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                     size_t from_x, size_t from_y, size_t width, size_t height,
                                     cudaMemcpyKind kind) {
  return device_call([&] {
    issue(planar_copy(array_plane(to, to_x, to_y, width, height),
                      array_plane(from, from_x, from_y, width, height), width, height, kind),
          std::nullopt);
  });
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t to, size_t to_x, size_t to_y, cudaArray_const_t from,
                                   size_t from_x, size_t from_y, size_t size, cudaMemcpyKind kind) {
  return device_call([&] {
    issue(
        linear_copy(array_of(to).run(to_x, to_y, size), array_of(from).run(from_x, from_y, size), size, kind),
        std::nullopt);
  });
}
