// For Triton a pointer to shared memory is an offset of 32 bits. Here every pointer is a generic address.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

bool is_shared_pointer(const Value* value);

// Converts wherever the function takes one for a number, or a number for one.
void widen_shared_pointers(Function& function);
void access_through_generic_pointers(Function& function);

}  // namespace warpsan::compiler
