// The element types of dense matrices. A type is a value here, so that one routine serves all precisions.
#pragma once

#include <array>
#include <complex>
#include <cstddef>

#include "include/library_types.h"

namespace warpsan::api::dense {

using Type = cudaDataType;

// Holds an element of any type exactly.
using Number = std::complex<double>;

// BLAS's four precisions, by their letters.
inline constexpr Type type_S = CUDA_R_32F, type_D = CUDA_R_64F, type_C = CUDA_C_32F, type_Z = CUDA_C_64F;

// For the frame of a call: a type that warpsan does not model is `unsupported`.
std::size_t size_of(Type type);

inline bool is_complex(Type type) { return type == type_C || type == type_Z || type == CUDA_C_8I; }
inline bool is_fp8(Type type) { return type == CUDA_R_8F_E4M3 || type == CUDA_R_8F_E5M2; }
inline bool is_16_bit(Type type) { return type == CUDA_R_16F || type == CUDA_R_16BF; }
inline Type real_part_of(Type type) { return type == type_C ? type_S : type == type_Z ? type_D : type; }

// The precision of BLAS in which elements of this type are added and multiplied.
Type working_type(Type type);

Number load(Type type, const void* first, std::size_t index = 0);
// Rounds to nearest. Integers and 8-bit floats saturate.
void store(Type type, void* first, std::size_t index, Number value);
void convert(Type from_type, const void* from, Type to_type, void* to, std::size_t count);

// One element on the host, as BLAS takes a scalar.
struct Element {
  Element(Type type, Number value) : is_zero(value == 0.0) { store(type, bytes.data(), 0, value); }

  alignas(Number) std::array<std::byte, sizeof(Number)> bytes{};
  bool is_zero;
};

}  // namespace warpsan::api::dense
