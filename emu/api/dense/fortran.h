// Calls of the system's BLAS and LAPACK, through their Fortran symbols.
//
// Fortran takes every argument by address, so one call serves all four precisions:
//
//   fortran(type_Z, "scal", n, Element(type_Z, 2), x, 1)    calls    zscal_(&n, &two, x, &one)
#pragma once

#include <bit>
#include <string_view>
#include <tuple>
#include <type_traits>

#include "api/dense/matrices.h"

namespace warpsan::api::dense {

// For the frame of a call. Each loads its library, or reports it as missing and fails.
void require_blas();
void require_lapack();

// `name` lacks the first letter, which the type gives.
void* find_routine(Type type, std::string_view name);

// What one argument becomes. A matrix is its address and its stride.
inline std::tuple<const void*> by_address(const void* pointer) { return {pointer}; }
inline std::tuple<const void*> by_address(const int& number) { return {&number}; }
template <class Other>
  requires std::is_arithmetic_v<Other>
void by_address(const Other&) = delete;  // Its conversion to int would not outlive the call.
inline std::tuple<const void*> by_address(const Element& scalar) { return {scalar.bytes.data()}; }
inline std::tuple<const void*, const void*> by_address(const Matrix& matrix) {
  static_assert(std::endian::native == std::endian::little, "the stride is read as an int");
  return {matrix.first, &matrix.shape.stride};
}

inline std::tuple<const void*> by_address(Op op) { return {&"NTC"[op]}; }
inline std::tuple<const void*> by_address(Fill fill) { return {&"LU"[fill]}; }
inline std::tuple<const void*> by_address(Diagonal diagonal) { return {&"NU"[diagonal]}; }
inline std::tuple<const void*> by_address(Side side) { return {&"LR"[side]}; }

template <class Result = void, class... Arguments>
Result fortran(Type type, std::string_view name, const Arguments&... arguments) {
  const auto call = [routine = find_routine(type, name)]<class... Plain>(Plain... plain) {
    return reinterpret_cast<Result (*)(Plain...)>(routine)(plain...);
  };
  // The lengths of the strings come last. No routine has more than four, and the rest are ignored.
  constexpr std::size_t one = 1;
  return std::apply(call, std::tuple_cat(by_address(arguments)..., std::tuple(one, one, one, one)));
}

// For a routine of LAPACK whose last parameter is `info`, which it returns.
template <class... Arguments>
int lapack(Type type, std::string_view name, const Arguments&... arguments) {
  int info = 0;
  fortran(type, name, arguments..., &info);
  return info;
}

// For one that ends in `work, lwork, info`. It gets the memory that it asks for.
template <class... Arguments>
int lapack_with_work(Type type, std::string_view name, const Arguments&... arguments) {
  const Scratch wish(type, 1, 1);
  lapack(type, name, arguments..., wish->first, -1);
  const Scratch work(type, static_cast<int>(wish->at(0, 0).real()) + 1, 1);
  return lapack(type, name, arguments..., work->first, work->shape.rows);
}

}  // namespace warpsan::api::dense
