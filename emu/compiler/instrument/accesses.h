// Decides what each access is checked against: replaces op::Marker by op::Check, and op::Atomic by
// op::CheckedAtomic.
#pragma once

#include "compiler/analysis/effects.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

struct CheckOptions {
  bool checked;
  bool may_be_awaited;  // Some thread may spin on what a strong write changes.
};

// Returns the offsets of the kernel's pointer parameters, in the order of abi::Block::parameter_regions.
std::vector<std::uint64_t> add_access_checks(const Effects& effects, const LoopInfo& loops,
                                             CheckOptions options, FunctionContext& context);

}  // namespace warpsan::compiler
