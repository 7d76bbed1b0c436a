// Turns the operations of compiler/ir/operations.h into code for one GPU thread: mostly a call of their hook.
//
// Code for warps uses this too, for what it does one lane at a time.
#pragma once

#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

// A check that is marked NoInline stays a call in any case.
enum class InlineChecks : std::uint8_t { where_marked, never };

// `thread` is the abi::Thread, and must be defined before every operation. If null, the function asks for it.
void compile_for_thread(Function& function, Value* thread, const SiteList& sites,
                        InlineChecks inline_checks = InlineChecks::where_marked);

}  // namespace warpsan::compiler
