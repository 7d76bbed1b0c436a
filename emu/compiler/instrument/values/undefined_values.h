// Gives a shadow to each value that may be undefined, and tests it where the value is used. See abi/values.h.
//
//   x = load p                 x = load p
//   y = and x, 255       =>    y = and x, 255
//   br (y == 0), ...           sx = (the check of p met undefined bytes) ? load_shadow(p) : 0
//                              sy = and sx, 255
//                              if (sy makes y == 0 uncertain) use_undefined(origin of x)
//                              br (y == 0), ...
//
// The code for shadows comes after a whole run of loads, stores and arithmetic, so that each access stays
// beside its check. Both engines are compiled from the result.
#pragma once

#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

// Call once the accesses have their checks. Without `follows_loads`, what is loaded from shared and global
// memory counts as defined. Returns the function's traits of this kind.
std::uint64_t follow_undefined_values(FunctionContext& context, bool follows_loads);

}  // namespace warpsan::compiler
