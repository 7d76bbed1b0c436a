// Whether all threads of a block reach a statement together, so that __syncthreads() may stand beside it.
//
// A name *varies* if it is assigned something that mentions threadIdx, a name that varies, or a call. The
// statement is uniform unless such a name is in a condition around it, or around an earlier jump.
#pragma once

#include "report/source/statements.h"

namespace warpsan::source {

bool is_uniform(const Stack& stack);

}  // namespace warpsan::source
