#include "api/library/any_number.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "include/warpsan/soft_float.h"
#include "runtime/context/call.h"

namespace warpsan::api::library {
namespace {

template <class T>
struct Native {
  using Bits = T;
  static double to_double(T value) { return value; }
  static T from_double(double value) {
    if constexpr (std::is_integral_v<T>)
      return to_integer<T>(value, Rounding::rn);
    else
      return static_cast<T>(value);
  }
};

template <class Format>
struct Narrow {
  using Bits = Format::Bits;
  static double to_double(Bits bits) { return widen(Format(), bits); }
  static Bits from_double(double value) { return narrow<Format>(value, Rounding::rn); }
};

template <class Part, std::size_t parts>
constexpr NumberType describe(cudaDataType id, const char* name) {
  using Bits = Part::Bits;
  return {id,
          name,
          parts * sizeof(Bits),
          parts == 2,
          [](const void* array, std::size_t index) {
            const Bits* element = static_cast<const Bits*>(array) + parts * index;
            return AnyNumber(Part::to_double(element[0]), parts == 2 ? Part::to_double(element[1]) : 0);
          },
          [](void* array, std::size_t index, AnyNumber value) {
            Bits* element = static_cast<Bits*>(array) + parts * index;
            element[0] = Part::from_double(value.real());
            if (parts == 2) element[1] = Part::from_double(value.imag());
          }};
}

#define WARPSAN_TYPE(id, Part, parts) describe<Part, parts>(id, #id)
constexpr NumberType known_types[] = {
    WARPSAN_TYPE(CUDA_R_8I, Native<std::int8_t>, 1), WARPSAN_TYPE(CUDA_R_32I, Native<std::int32_t>, 1),
    WARPSAN_TYPE(CUDA_R_16F, Narrow<Binary16>, 1),   WARPSAN_TYPE(CUDA_C_16F, Narrow<Binary16>, 2),
    WARPSAN_TYPE(CUDA_R_16BF, Narrow<Bfloat16>, 1),  WARPSAN_TYPE(CUDA_C_16BF, Narrow<Bfloat16>, 2),
    WARPSAN_TYPE(CUDA_R_32F, Native<float>, 1),      WARPSAN_TYPE(CUDA_C_32F, Native<float>, 2),
    WARPSAN_TYPE(CUDA_R_64F, Native<double>, 1),     WARPSAN_TYPE(CUDA_C_64F, Native<double>, 2)};
#undef WARPSAN_TYPE

}  // namespace

const NumberType& number_type(cudaDataType id) {
  const NumberType* found = std::ranges::find(known_types, id, &NumberType::id);
  if (found == std::end(known_types))
    runtime::unsupported(fmt::format("elements of cudaDataType {}", static_cast<int>(id)));
  return *found;
}

}  // namespace warpsan::api::library
