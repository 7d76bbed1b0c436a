/* threadIdx, blockIdx, blockDim, gridDim and warpSize. */
#ifndef __DEVICE_LAUNCH_PARAMETERS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__

#include "vector_types.h"

#if defined(__CUDA__)

#include "warpsan/primitives.h"

namespace warpsan {

// Three special registers that read like a uint3. The object is empty, so unlike clang's it can be copied.
template <Special X, Special Y, Special Z>
struct BuiltinVector {
  __declspec(property(get = read_x)) unsigned x;
  __declspec(property(get = read_y)) unsigned y;
  __declspec(property(get = read_z)) unsigned z;

  __attribute__((nodebug)) static WARPSAN_DEVICE unsigned read_x() { return __warpsan_special(X); }
  __attribute__((nodebug)) static WARPSAN_DEVICE unsigned read_y() { return __warpsan_special(Y); }
  __attribute__((nodebug)) static WARPSAN_DEVICE unsigned read_z() { return __warpsan_special(Z); }

  WARPSAN_DEVICE operator uint3() const { return uint3{read_x(), read_y(), read_z()}; }
  WARPSAN_DEVICE operator dim3() const { return dim3(read_x(), read_y(), read_z()); }
};

}  // namespace warpsan

// clang-format off
constexpr warpsan::BuiltinVector<warpsan::Special::thread_x, warpsan::Special::thread_y, warpsan::Special::thread_z> threadIdx{};
constexpr warpsan::BuiltinVector<warpsan::Special::block_x, warpsan::Special::block_y, warpsan::Special::block_z> blockIdx{};
constexpr warpsan::BuiltinVector<warpsan::Special::block_dim_x, warpsan::Special::block_dim_y, warpsan::Special::block_dim_z> blockDim{};
constexpr warpsan::BuiltinVector<warpsan::Special::grid_dim_x, warpsan::Special::grid_dim_y, warpsan::Special::grid_dim_z> gridDim{};
// clang-format on
constexpr int warpSize = 32;

#else

/* Lets a host compiler parse device functions that it never emits. */
extern const uint3 threadIdx, blockIdx;
extern const dim3 blockDim, gridDim;
extern const int warpSize;

#endif

#endif
