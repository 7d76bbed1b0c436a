// Most functions of the driver API have a twin in the runtime API with the same arguments, under other type
// names. The two APIs share their handles, the values of their enums and the layouts of most structs.
//
//   WARPSAN_TWIN(init, 2, cuStreamGetFlags, cudaStreamGetFlags)
//
// defines cuStreamGetFlags, which needs cuInit and has two parameters.
#pragma once

#include <boost/preprocessor/repetition/enum.hpp>
#include <boost/preprocessor/repetition/enum_trailing_params.hpp>
#include <tuple>

#include "api/driver/call.h"

namespace warpsan::driver {

inline void* pointer_of(CUdeviceptr address) { return reinterpret_cast<void*>(address); }
inline CUdeviceptr address_of(const void* pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

// The same value in the other API's type.
template <class To, class From>
To as(From value) {
  if constexpr (std::is_class_v<From>) {
    return __builtin_bit_cast(To, value);
  } else if constexpr (std::is_pointer_v<To> || std::is_pointer_v<From>) {
    if constexpr (requires { requires sizeof(*value) != sizeof(*To{}); })
      static_assert(sizeof(To) == 0, "their layouts differ");
    return reinterpret_cast<To>(value);
  } else {
    return static_cast<To>(value);
  }
}

template <class... Parameters, class... Arguments>
cudaError_t call_twin(cudaError_t (*twin)(Parameters...), Arguments... arguments) {
  return twin(as<Parameters>(arguments)...);
}

template <class... Parameters>
std::tuple<Parameters...> parameters_of(CUresult (*)(Parameters...));

}  // namespace warpsan::driver

#define WARPSAN_PARAMETER(z, n, name) \
  std::tuple_element_t<n, decltype(warpsan::driver::parameters_of(name))> a##n

#define WARPSAN_TWIN(needs, count, name, twin)                                                             \
  CUresult name(BOOST_PP_ENUM(count, WARPSAN_PARAMETER, name)) {                                           \
    using namespace warpsan::driver;                                                                       \
    return forward<Needs::needs>([&] { return call_twin(twin BOOST_PP_ENUM_TRAILING_PARAMS(count, a)); }); \
  }
