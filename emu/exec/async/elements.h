// The number formats of tensor copies and of the tensor cores.
#pragma once

#include <cstddef>
#include <cstdint>

#include "abi/async.h"

namespace warpsan::exec {

// For the formats of at most 32 bits, but for the 32-bit integers. `bytes` holds `count` packed elements.
void to_floats(abi::Element element, const std::byte* bytes, std::size_t count, float* floats);

// Rounds to the nearest f16, bf16 or f32.
std::uint32_t bits_of_number(abi::Element element, double number);

// Applies an atomic's operation to each element of `target`.
void reduce(AtomicOp op, abi::Element element, std::byte* target, const std::byte* source, std::size_t bytes);

}  // namespace warpsan::exec
