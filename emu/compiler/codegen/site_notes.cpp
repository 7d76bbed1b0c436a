#include "compiler/codegen/site_notes.h"

#include <llvm/Transforms/Utils/ModuleUtils.h>

#include "abi/site_notes.h"
#include "compiler/ir/constants.h"

namespace warpsan::compiler {

void emit_site_notes(Module& module, const SiteList& sites) {
  constexpr int before_the_program = 100;
  Constants make(module);
  Constant* notes = make.table(sites.sites, [&](const Site& site) {
    return make.row<abi::SiteNote>(
        {make.table(site.frames, [&](const SourceLine& frame) { return make.text(frame.function); }),
         make.word(site.deliberate ? 1 : 0)});
  });
  LLVMContext& context = module.getContext();
  Function* constructor = Function::Create(FunctionType::get(Type::getVoidTy(context), false),
                                           GlobalValue::InternalLinkage, "warpsan.register_notes", module);
  IRBuilder<> builder(BasicBlock::Create(context, "", constructor));
  call(builder, "__warpsan_register_notes", {sites.module, make.pointer_to(notes)});
  builder.CreateRetVoid();
  appendToGlobalCtors(module, constructor, before_the_program);
}

}  // namespace warpsan::compiler
