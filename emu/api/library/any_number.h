// Arrays whose element type is known only at run time, read and written as complex doubles.
#pragma once

#include <complex>
#include <cstddef>

#include "include/library_types.h"

namespace warpsan::api::library {

using AnyNumber = std::complex<double>;

struct NumberType {
  cudaDataType id;
  const char* name;
  std::size_t size;
  bool is_complex;
  AnyNumber (*load)(const void* array, std::size_t index);
  // Rounds to nearest. A real type drops the imaginary part.
  void (*store)(void* array, std::size_t index, AnyNumber value);
};

// For the frame of a call. Fails as `unsupported` for integers other than 8I and 32I, and for 8-bit floats.
const NumberType& number_type(cudaDataType id);

}  // namespace warpsan::api::library
