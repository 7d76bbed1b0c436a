// Emits the table of abi/site_notes.h.
#pragma once

#include "compiler/ir/constants.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

Constant* table_of_notes(Constants& make, const SiteList& sites);

// With the constructor that registers it.
void emit_site_notes(Module& module, const SiteList& sites);

}  // namespace warpsan::compiler
