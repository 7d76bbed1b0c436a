#include "compiler/codegen/site_notes.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/site_notes.h"
#include "compiler/ir/constants.h"

namespace warpsan::compiler {

Constant* table_of_notes(Constants& make, const SiteList& sites) {
  return make.table(sites.sites, [&](const Site& site) {
    return make.row<abi::SiteNote>(
        {make.table(site.frames, [&](const SourceLine& frame) { return make.text(frame.function); }),
         make.word(site.flags & abi::access::deliberate),
         make.table(site.inside, [&](const SourceLine& frame) {
           return make.row<abi::Frame>({make.location(frame), make.text(frame.function)});
         })});
  });
}

void emit_site_notes(Module& module, const SiteList& sites) {
  constexpr int before_the_program = 100;
  Constants make(module);
  Constant* notes = table_of_notes(make, sites);
  appendToGlobalCtors(
      module, make.caller_of(WARPSAN_HOOK(__warpsan_register_notes), {sites.module, make.pointer_to(notes)}),
      before_the_program);
}

}  // namespace warpsan::compiler
