// Tells the runtime what host code does with pointers that the GPU may get.
#pragma once

#include "compiler/llvm.h"

namespace warpsan::compiler {

// Whether the address lies in this range of __warpsan_watched.
Value* is_watched(IRBuilderBase& builder, Value* address, unsigned range);
// Whether an element of the array may be in either range.
Value* may_lead_to_watched(IRBuilderBase& builder, Value* array);

// Pointers that may have been moved backwards out of their allocation, as in `kernel(slab - first_row)`.
void announce_shifted_pointers(Function& function);

// A graph may still copy from or to what is freed.
void announce_frees(Function& function, function_ref<Constant*(const Instruction&)> location_of);

}  // namespace warpsan::compiler
