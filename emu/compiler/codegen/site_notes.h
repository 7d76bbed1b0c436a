// Emits the table of abi/site_notes.h.
#pragma once

#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

void emit_site_notes(Module& module, const SiteList& sites);

}  // namespace warpsan::compiler
