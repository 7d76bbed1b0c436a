// Defines a library's function as a call of one of ours, with the parameters that its header declares:
//
//   WARPSAN_EXPORT(cublasStrsm_v2, "cublasStrsm", 12, trsm, type_S)
//
// runs trsm(handle_of(a0), type_S, a1, ..., a11) in the frame of a call, and returns status_of() its error.
// The file that uses it supplies those two functions. A wrong count of parameters does not compile.
#pragma once

#include <boost/preprocessor/cat.hpp>
#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_shifted.hpp>
#include <cstdint>
#include <tuple>
#include <utility>

#include "runtime/context/call.h"

namespace warpsan::api::dense {

template <class Function>
struct Signature;

template <class Returned, class... Parameters>
struct Signature<Returned(Parameters...)> {
  static constexpr std::size_t count = sizeof...(Parameters);
  using Result = Returned;
  template <std::size_t index>
  using Parameter = std::tuple_element_t<index, std::tuple<Parameters...>>;
};

// The 64-bit forms run as the 32-bit ones. Their sizes are int64_t, and the strides of batches are long long.
static_assert(!std::is_same_v<std::int64_t, long long>);

inline int narrowed(std::int64_t size) {
  if (!std::in_range<int>(size)) runtime::unsupported("a size or a stride beyond 2^31");
  return static_cast<int>(size);
}

template <class Other>
Other narrowed(Other argument) {
  return argument;
}

// Where a routine stores positions, as int or as int64_t.
struct Indices {
  Indices(const int* first) : first(const_cast<int*>(first)), size(sizeof *first) {}
  Indices(const std::int64_t* first) : first(const_cast<std::int64_t*>(first)), size(sizeof *first) {}

  [[nodiscard]] std::int64_t at(std::size_t i) const {
    return size == sizeof(int) ? static_cast<int*>(first)[i] : static_cast<std::int64_t*>(first)[i];
  }
  void set(std::size_t i, int value) const {
    if (size == sizeof(int)) {
      static_cast<int*>(first)[i] = value;
    } else {
      static_cast<std::int64_t*>(first)[i] = value;
    }
  }

  void* first;
  std::size_t size;
};

}  // namespace warpsan::api::dense

#define WARPSAN_PARAMETER(z, i, symbol) warpsan::api::dense::Signature<decltype(symbol)>::Parameter<i> a##i
#define WARPSAN_ARGUMENT(z, i, unused) warpsan::api::dense::narrowed(BOOST_PP_CAT(a, i))

#define WARPSAN_EXPORT(symbol, name, count, function, ...)                                                 \
  extern "C" warpsan::api::dense::Signature<decltype(symbol)>::Result symbol(                              \
      BOOST_PP_ENUM(count, WARPSAN_PARAMETER, symbol)) {                                                   \
    const auto body = [&] {                                                                                \
      function(handle_of(a0), __VA_OPT__(__VA_ARGS__, ) BOOST_PP_ENUM_SHIFTED(count, WARPSAN_ARGUMENT, )); \
    };                                                                                                     \
    return status_of(warpsan::runtime::library_call(body, name));                                          \
  }
