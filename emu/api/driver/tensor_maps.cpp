// The calls that describe a tensor for the tensor copies of device code.
#include <bit>
#include <cstring>
#include <span>

#include "abi/tensor_map.h"
#include "api/driver/call.h"
#include "runtime/context/devices.h"

using namespace warpsan;
using namespace warpsan::runtime;
using abi::TensorMap;

namespace {

// The arguments that both kinds of map have.
struct Tensor {
  CUtensorMapDataType type;
  cuuint32_t rank;
  void* address;
  const cuuint64_t* sizes;
  const cuuint64_t* strides;
  const cuuint32_t* steps;
  CUtensorMapInterleave interleave;
  CUtensorMapSwizzle swizzle;
  CUtensorMapL2promotion promotion;
  CUtensorMapFloatOOBfill fill;
};

void set_address(TensorMap& map, const void* address) {
  const unsigned alignment = map.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
  map.address = reinterpret_cast<std::uintptr_t>(address);
  require(map.address % alignment == 0, "the tensor's address is no multiple of {}", alignment);
}

TensorMap describe(const Tensor& tensor, std::uint32_t mode) {
  using enum abi::Element;
  constexpr std::array elements{u8, u16, u32, s32, u64, s64, f16, f32, f64, bf16, f32_ftz, tf32, tf32_ftz};
  require(gpu().arch >= 90, cudaErrorNotSupported, "the {} has no tensor copies; compile for sm_90",
          gpu().name);
  require_enumerator(tensor.type, elements.size() - 1, "data type of this GPU's tensor maps");
  require_enumerator(tensor.interleave, CU_TENSOR_MAP_INTERLEAVE_32B, "CUtensorMapInterleave");
  require_enumerator(tensor.swizzle, CU_TENSOR_MAP_SWIZZLE_128B, "swizzle of this GPU");
  require_enumerator(tensor.promotion, CU_TENSOR_MAP_L2_PROMOTION_L2_256B, "CUtensorMapL2promotion");
  require_enumerator(tensor.fill, CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA,
                     "CUtensorMapFloatOOBfill");
  const unsigned least_rank = mode == TensorMap::im2col || tensor.interleave != 0 ? 3 : 1;
  require(tensor.rank >= least_rank && tensor.rank <= 5, "the rank is {}, and must be from {} to 5",
          tensor.rank, least_rank);
  require(tensor.sizes && tensor.steps && tensor.strides, "an array of sizes or strides is null");

  TensorMap map{};
  map.mode = mode;
  map.last_dimension = static_cast<std::uint8_t>(tensor.rank - 1);
  map.element = elements[tensor.type];
  map.interleave = tensor.interleave;
  map.swizzle = tensor.swizzle;
  map.fills_with_nan = tensor.fill;
  require(tensor.fill == 0 || map.element >= f16,
          "only a tensor of floating-point numbers can be filled with NaN");
  set_address(map, tensor.address);
  map.sizes.fill(1);
  map.box.fill(1);
  map.steps.fill(1);
  for (unsigned n = 0; n < tensor.rank; ++n) {
    require(tensor.sizes[n] - 1 <= UINT32_MAX, "dimension {} has {} elements, and may have from 1 to 2^32", n,
            tensor.sizes[n]);
    require(tensor.steps[n] - 1 < 8, "the element stride of dimension {} is {}, and may be from 1 to 8", n,
            tensor.steps[n]);
    map.sizes[n] = static_cast<std::uint32_t>(tensor.sizes[n]);
    map.steps[n] = static_cast<std::uint8_t>(tensor.steps[n]);
    if (n == 0) continue;
    const unsigned unit = tensor.interleave == CU_TENSOR_MAP_INTERLEAVE_32B ? 32 : 16;
    map.strides[n - 1] = tensor.strides[n - 1];
    require(map.strides[n - 1] % unit == 0 && map.strides[n - 1] >> 40 == 0,
            "the stride of dimension {} is {} bytes, and must be a multiple of {} below 2^40", n,
            map.strides[n - 1], unit);
  }
  return map;
}

TensorMap& target_of(CUtensorMap* result) {
  require(reinterpret_cast<std::uintptr_t>(&deref(result, "the tensor map")) % 64 == 0,
          "the tensor map is not aligned to 64 bytes");
  return *reinterpret_cast<TensorMap*>(result);
}

void finish(const TensorMap& map, CUtensorMap* result) {
  const std::uint64_t row_bytes = std::uint64_t{map.box[0]} * abi::bits_of(map.element) / 8;
  require(map.interleave != 0 || row_bytes % 16 == 0,
          "the box's innermost dimension has {} bytes, which is no multiple of 16", row_bytes);
  require(map.interleave != 0 || map.swizzle == 0 || row_bytes <= 16U << map.swizzle,
          "the box's innermost dimension has {} bytes, more than the swizzle's {}", row_bytes,
          16U << map.swizzle);
  std::uint64_t bytes = row_bytes;
  for (unsigned n = 1; n < map.box.size(); ++n)
    bytes *= map.mode == TensorMap::tiled ? map.box[n] / map.steps[n] : map.box[n];
  require(bytes <= std::uint64_t{1024} * gpu().shared_kib_per_multiprocessor,
          "the box has {} bytes, more than shared memory holds", bytes);
  target_of(result) = map;
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank, void* address,
                                const cuuint64_t* sizes, const cuuint64_t* strides, const cuuint32_t* box,
                                const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                CUtensorMapFloatOOBfill fill) {
  return driver::call([&] {
    TensorMap map = describe(
        {type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill}, TensorMap::tiled);
    for (unsigned n = 0; n < rank; ++n) {
      map.box[n] = (&deref(box, "the box"))[n];
      require(map.box[n] - 1 < 256, "dimension {} of the box is {}, and may be from 1 to 256", n, map.box[n]);
    }
    finish(map, result);
  });
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap* result, CUtensorMapDataType type, cuuint32_t rank,
                                 void* address, const cuuint64_t* sizes, const cuuint64_t* strides,
                                 const int* lower_corner, const int* upper_corner, cuuint32_t channels,
                                 cuuint32_t pixels, const cuuint32_t* steps, CUtensorMapInterleave interleave,
                                 CUtensorMapSwizzle swizzle, CUtensorMapL2promotion promotion,
                                 CUtensorMapFloatOOBfill fill) {
  return driver::call([&] {
    TensorMap map =
        describe({type, rank, address, sizes, strides, steps, interleave, swizzle, promotion, fill},
                 TensorMap::im2col);
    require(lower_corner && upper_corner, "a corner is null");
    require(channels - 1 < 256 && pixels - 1 < 1024,
            "a box may have 1 to 256 channels and 1 to 1024 pixels, not {} and {}", channels, pixels);
    map.box[0] = channels;
    map.box[1] = pixels;
    const int limit = 1 << (16 / (rank - 2) - 1);
    for (unsigned n = 0; n < rank - 2; ++n) {
      for (const int corner : {lower_corner[n], upper_corner[n]})
        require(corner >= -limit && corner < limit, "a corner is at {}, and may be from {} to {}", corner,
                -limit, limit - 1);
      require(static_cast<std::int64_t>(sizes[n + 1]) + upper_corner[n] > lower_corner[n],
              "the corners leave no pixel in dimension {}", n + 1);
      map.lower_corner[n] = static_cast<std::int16_t>(lower_corner[n]);
      map.upper_corner[n] = static_cast<std::int16_t>(upper_corner[n]);
    }
    finish(map, result);
  });
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* result, void* address) {
  return driver::call([&] {
    TensorMap map = target_of(result);
    require(map.is_one(), "the tensor map has not been encoded");
    set_address(map, address);
    target_of(result) = map;
  });
}
