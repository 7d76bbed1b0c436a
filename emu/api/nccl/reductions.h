// NCCL's element types, and its arithmetic on them.
#pragma once

#include <cstddef>
#include <span>

#include "include/libraries/nccl.h"

namespace warpsan::api::nccl {

// These take valid values.
std::size_t size_of(ncclDataType_t type);
const char* name_of(ncclDataType_t type);
const char* name_of(ncclRedOp_t op);

// Combines the parts in their order, rounding to the type at each step. Not for 8-bit floats.
void reduce(ncclDataType_t type, ncclRedOp_t op, std::span<const void* const> parts, std::size_t count,
            void* result);

}  // namespace warpsan::api::nccl
