#include "compiler/ir/function_context.h"

namespace warpsan::compiler {

SiteList::SiteList(Module& device)
    : module(new GlobalVariable(device, Type::getInt8Ty(device.getContext()), false,
                                GlobalValue::ExternalLinkage, nullptr, "warpsan.module")) {}

std::uint32_t SiteList::add(const Site& site, bool distinct) {
  const auto next = static_cast<std::uint32_t>(sites.size());
  const std::uint32_t index = distinct ? next : indices_.try_emplace(site, next).first->second;
  if (index == next) sites.push_back(site);
  return index;
}

FunctionContext::FunctionContext(Function& function, bool is_kernel, SiteList& sites, SourceMap& sources)
    : function_(function),
      is_kernel_(is_kernel),
      sites_(sites),
      sources_(sources),
      entry_(function.getContext()) {
  BasicBlock& body = function.getEntryBlock();
  entry_.SetInsertPoint(
      BranchInst::Create(&body, BasicBlock::Create(function.getContext(), "", &function, &body)));
  for (Instruction& instruction : make_early_inc_range(body))
    if (auto* local = dyn_cast<AllocaInst>(&instruction);
        local != nullptr && isa<Constant>(local->getArraySize()))
      local->moveBefore(*entry_.GetInsertBlock(), entry_.GetInsertPoint());

  thread_ = is_kernel ? static_cast<Value*>(function.getArg(0))
                      : call(entry_, "__warpsan_current_thread", entry_.getPtrTy(), {});
  block_ = load_constant(entry_.getPtrTy(), thread_, offsetof(abi::Thread, block));
  site_base_ =
      entry_.CreateTrunc(load_constant(entry_.getInt64Ty(), sites.module, offsetof(abi::Module, site_base)),
                         entry_.getInt32Ty());
}

Value* FunctionContext::load_constant(Type* type, Value* base, std::uint64_t offset) {
  return as_invariant(entry_.CreateLoad(type, entry_.CreatePtrAdd(base, entry_.getInt64(offset))));
}

Site FunctionContext::describe(const Instruction& instruction) {
  SourcePlace place = sources_.place_of(instruction.getDebugLoc());
  if (const SourceLine own = sources_.line_of(function_.getSubprogram());
      place.frames.empty() && !own.file.empty())
    place.frames.push_back(own);
  return {.frames = place.frames,
          .operation = place.operation,
          .flags = place.in_cccl ? abi::access::in_library : 0,
          .deliberate = place.deliberate};
}

Value* FunctionContext::number(IRBuilderBase& builder, const Site& site, bool distinct) {
  return builder.CreateAdd(site_base_, builder.getInt32(sites_.add(site, distinct)));
}

}  // namespace warpsan::compiler
