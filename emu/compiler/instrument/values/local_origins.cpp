#include "compiler/instrument/values/local_origins.h"

#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

bool has_line(const Instruction& instruction) {
  return instruction.getDebugLoc() && instruction.getDebugLoc().getLine() != 0;
}

}  // namespace

LocalOrigins::LocalOrigins(FunctionContext& context) : context_(context) {
  for (const auto& unset : find_all<op::Unset>(context.function())) {
    SmallVector<const Value*> holders{unset.instruction};
    while (!holders.empty()) {
      const Value* holder = holders.pop_back_val();
      if (!unsets_.try_emplace(holder, unset.instruction).second || isa<AllocaInst>(holder)) continue;
      for (const User* user : holder->users())
        if (isa<PHINode>(user) || !has_line(*cast<Instruction>(user)))
          holders.push_back(isa<MemSetInst, StoreInst>(user)
                                ? getUnderlyingObject(user->getOperand(isa<StoreInst>(user) ? 1 : 0))
                                : user);
    }
  }
}

Value* LocalOrigins::add(const Instruction& reader, const Instruction& unset) {
  Site site = context_.describe(reader);
  site.variable = cast<MDString>(unset.getMetadata(op::Unset::variable)->getOperand(0))->getString();
  const std::uint32_t first = context_.sites().add(site, true);
  context_.sites().add(context_.describe(unset), true);
  return context_.at_entry().CreateOr(context_.number_of_site(first), abi::local_origin);
}

Value* LocalOrigins::of(const Instruction& unset) {
  Value*& origin = declared_[&unset];
  return origin != nullptr ? origin : origin = add(unset, unset);
}

Shadow LocalOrigins::read_by(IRBuilderBase& builder, const Instruction& reader, const Value* source,
                             Shadow shadow) {
  const Instruction* unset = unsets_.lookup(
      isa<LoadInst>(reader) ? getUnderlyingObject(getLoadStorePointerOperand(&reader), 0) : source);
  if (!shadow || unset == nullptr || !has_line(reader)) return shadow;
  return {shadow.bits, builder.CreateSelect(builder.CreateICmpEQ(shadow.origin, of(*unset)),
                                            add(reader, *unset), shadow.origin)};
}

}  // namespace warpsan::compiler
