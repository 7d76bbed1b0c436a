#include "compiler/ir/function_context.h"

#include "compiler/ir/operations.h"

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

Value* SiteList::load_base(IRBuilderBase& builder) const {
  return builder.CreateTrunc(
      load_constant(builder, builder.getInt64Ty(), module, offsetof(abi::Module, site_base)),
      builder.getInt32Ty());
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
}

Value* FunctionContext::block_field(Type* type, std::uint64_t offset) {
  return create(entry_, op::BlockField{entry_.getInt64(offset)}, type);
}

Site FunctionContext::describe(const Instruction& instruction) {
  SourcePlace place = sources_.place_of(instruction.getDebugLoc());
  if (const SourceLine own = sources_.line_of(function_.getSubprogram());
      place.frames.empty() && !own.file.empty())
    place.frames.push_back(own);
  return {.frames = place.frames,
          .inside = place.inside,
          .operation = place.operation,
          .flags = (place.in_cccl ? abi::access::in_library : 0) |
                   (place.deliberate ? abi::access::deliberate : 0)};
}

void FunctionContext::set_site(CallInst* operation, const Site& site) {
  compiler::set_site(*operation, sites_.add(site, false));
}

Value* FunctionContext::number_of_site(std::uint32_t index) {
  return entry_.CreateAdd(sites_.load_base(entry_), entry_.getInt32(index));
}

}  // namespace warpsan::compiler
