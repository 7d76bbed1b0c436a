#include "api/nccl/reductions.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <type_traits>

#include "include/warpsan/soft_float.h"

namespace warpsan::api::nccl {
namespace {

// Integers wrap around.
template <class T>
T combined(ncclRedOp_t op, T a, T b) {
  if constexpr (std::is_integral_v<T>) {
    if (op == ncclMax || op == ncclMin) return op == ncclMax ? std::max(a, b) : std::min(a, b);
    const auto x = static_cast<std::uint64_t>(+a), y = static_cast<std::uint64_t>(+b);
    return static_cast<T>(op == ncclProd ? x * y : x + y);
  } else {
    return op == ncclMax ? std::fmax(a, b) : op == ncclMin ? std::fmin(a, b) : op == ncclProd ? a * b : a + b;
  }
}

template <class T>
struct Native {
  using Bits = T;
  static T load(T value) { return value; }
  static T store(T value) { return value; }
};

template <class Format>
struct Narrow {
  using Bits = Format::Bits;
  static double load(Bits bits) { return widen(Format(), bits); }
  static Bits store(double value) { return narrow<Format>(value, Rounding::rn); }
};

// An average of floats divides each part, so that the sum cannot overflow. One of integers divides the sum.
template <class Type>
void reduce_as(ncclRedOp_t op, std::span<const void* const> parts, std::size_t count, void* result) {
  using Bits = Type::Bits;
  using Number = decltype(Type::load(Bits()));
  const auto rounded = [](Number number) { return Type::load(Type::store(number)); };
  const bool scales = op == ncclAvg && !std::is_integral_v<Number>;
  const Number share = rounded(static_cast<Number>(1.0 / static_cast<double>(parts.size())));
  for (std::size_t i = 0; i < count; ++i) {
    const auto element = [&](const void* part) {
      const Number number = Type::load(static_cast<const Bits*>(part)[i]);
      return scales ? rounded(static_cast<Number>(number * share)) : number;
    };
    Number total = element(parts[0]);
    for (const void* part : parts.subspan(1)) total = rounded(combined(op, total, element(part)));
    if (op == ncclAvg && !scales) total = static_cast<Number>(total / static_cast<int>(parts.size()));
    static_cast<Bits*>(result)[i] = Type::store(total);
  }
}

struct ElementType {
  const char* name;
  std::size_t size;
  void (*reduce)(ncclRedOp_t, std::span<const void* const>, std::size_t, void*);
};

template <class Type>
constexpr ElementType element(const char* name) {
  return {name, sizeof(typename Type::Bits), reduce_as<Type>};
}

constexpr ElementType element_types[ncclNumTypes] = {element<Native<std::int8_t>>("ncclInt8"),
                                                     element<Native<std::uint8_t>>("ncclUint8"),
                                                     element<Native<std::int32_t>>("ncclInt32"),
                                                     element<Native<std::uint32_t>>("ncclUint32"),
                                                     element<Native<std::int64_t>>("ncclInt64"),
                                                     element<Native<std::uint64_t>>("ncclUint64"),
                                                     element<Narrow<Binary16>>("ncclFloat16"),
                                                     element<Native<float>>("ncclFloat32"),
                                                     element<Native<double>>("ncclFloat64"),
                                                     element<Narrow<Bfloat16>>("ncclBfloat16"),
                                                     {"ncclFloat8e4m3", 1, nullptr},
                                                     {"ncclFloat8e5m2", 1, nullptr}};

}  // namespace

std::size_t size_of(ncclDataType_t type) { return element_types[type].size; }

const char* name_of(ncclDataType_t type) { return element_types[type].name; }

const char* name_of(ncclRedOp_t op) {
  constexpr const char* names[ncclNumOps] = {"ncclSum", "ncclProd", "ncclMax", "ncclMin", "ncclAvg"};
  return names[op];
}

void reduce(ncclDataType_t type, ncclRedOp_t op, std::span<const void* const> parts, std::size_t count,
            void* result) {
  element_types[type].reduce(op, parts, count, result);
}

}  // namespace warpsan::api::nccl
