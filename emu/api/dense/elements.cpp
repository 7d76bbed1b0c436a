#include "api/dense/elements.h"

#include <algorithm>
#include <cstdint>
#include <type_traits>

#include "include/warpsan/narrow_float.h"
#include "runtime/context/call.h"

namespace warpsan::api::dense {
namespace {

// Each of these is laid out as an element, with value() and of() to convert it.
template <class Real>
struct Native {
  Real bits;
  [[nodiscard]] Real value() const { return bits; }
  static Native of(double value) { return {static_cast<Real>(value)}; }
};

template <class Stored>
struct Integer {
  Stored bits;
  [[nodiscard]] double value() const { return bits; }
  static Integer of(double value) { return {to_integer<Stored>(value, Rounding::rn)}; }
};

template <class Format>
struct Float16 {
  std::uint16_t bits;
  [[nodiscard]] float value() const { return widen(Format(), bits); }
  static Float16 of(double value) { return {narrow<Format>(value, Rounding::rn)}; }
};

template <class Format>
struct Float8 {
  std::uint8_t bits;
  [[nodiscard]] float value() const { return Format::value_of(bits); }
  static Float8 of(double value) { return {Format::encode(value)}; }
};

// Calls `visit` with a real element of the type, or with one half of a complex element.
template <class Visit>
auto with_part(Type type, Visit visit) {
  switch (type) {
    case type_S:
    case type_C:
      return visit(Native<float>());
    case type_D:
    case type_Z:
      return visit(Native<double>());
    case CUDA_R_16F:
      return visit(Float16<Binary16>());
    case CUDA_R_16BF:
      return visit(Float16<Bfloat16>());
    case CUDA_R_8F_E4M3:
      return visit(Float8<E4M3>());
    case CUDA_R_8F_E5M2:
      return visit(Float8<E5M2>());
    case CUDA_R_8I:
    case CUDA_C_8I:
      return visit(Integer<std::int8_t>());
    case CUDA_R_32I:
      return visit(Integer<std::int32_t>());
    default:
      runtime::unsupported(fmt::format("elements of cudaDataType {}", static_cast<int>(type)));
  }
}

// Decoding these formats has branches, and takes several times as long as a look-up.
template <class Part>
constexpr bool is_tabulated = sizeof(Part) <= 2 && !std::is_same_v<Part, Float16<Bfloat16>>;

template <class Part>
void widen_all(const Part* from, float* to, std::size_t count) {
  if constexpr (is_tabulated<Part>) {
    using Bits = std::make_unsigned_t<decltype(Part::bits)>;
    static const float* const values = [] {
      static std::array<float, std::size_t{1} << 8 * sizeof(Bits)> table;
      for (std::size_t bits = 0; bits < table.size(); ++bits)
        table[bits] = Part{static_cast<decltype(Part::bits)>(bits)}.value();
      return table.data();
    }();
    std::transform(from, from + count, to, [](Part part) { return values[static_cast<Bits>(part.bits)]; });
  } else {
    std::transform(from, from + count, to, [](Part part) { return part.value(); });
  }
}

}  // namespace

std::size_t size_of(Type type) {
  return with_part(type, [](auto part) { return sizeof part; }) * (is_complex(type) ? 2 : 1);
}

Type working_type(Type type) {
  if (type == type_D || type == type_Z) return type;
  return is_complex(type) ? type_C : type == CUDA_R_32I ? type_D : type_S;
}

Number load(Type type, const void* first, std::size_t index) {
  return with_part(type, [&]<class Part>(Part) {
    const auto* parts = static_cast<const Part*>(first);
    return is_complex(type) ? Number(parts[2 * index].value(), parts[2 * index + 1].value())
                            : Number(parts[index].value());
  });
}

void store(Type type, void* first, std::size_t index, Number value) {
  with_part(type, [&]<class Part>(Part) {
    auto* parts = static_cast<Part*>(first) + (is_complex(type) ? 2 * index : index);
    parts[0] = Part::of(value.real());
    if (is_complex(type)) parts[1] = Part::of(value.imag());
  });
}

void convert(Type from_type, const void* from, Type to_type, void* to, std::size_t count) {
  if (from_type == to_type) {
    std::copy_n(static_cast<const std::byte*>(from), count * size_of(to_type), static_cast<std::byte*>(to));
  } else if (to_type == type_S && !is_complex(from_type)) {
    with_part(from_type, [&]<class Part>(Part) {
      widen_all(static_cast<const Part*>(from), static_cast<float*>(to), count);
    });
  } else if (from_type == type_S && !is_complex(to_type)) {
    const auto* values = static_cast<const float*>(from);
    with_part(to_type, [&]<class Part>(Part) {
      std::transform(values, values + count, static_cast<Part*>(to), [](float x) { return Part::of(x); });
    });
  } else {
    for (std::size_t i = 0; i < count; ++i) store(to_type, to, i, load(from_type, from, i));
  }
}

}  // namespace warpsan::api::dense
