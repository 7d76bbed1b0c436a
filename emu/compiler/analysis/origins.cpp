#include "compiler/analysis/origins.h"

#include "abi/primitives.h"
#include "compiler/ir/operations.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

bool counts_from_shared_window(const Value* number) {
  if (const auto special = match<op::ReadSpecial>(number))
    return special->which.if_constant() == Special::shared_window;
  const auto* sum = dyn_cast<BinaryOperator>(number);
  return sum != nullptr && sum->getOpcode() == Instruction::Add &&
         any_of(sum->operand_values(),
                [](const Value* term) { return isa<CallInst>(term) && counts_from_shared_window(term); });
}

}  // namespace

Origin origin_of(Value* base, const Value* parameters) {
  using Kind = Origin::Kind;
  if (isa<AllocaInst>(base) || base == parameters) return {Kind::local, base};
  if (const auto* variable = dyn_cast<GlobalVariable>(base)) {
    if (is_shared(*variable)) return {Kind::shared, base};
    return {is_literal(*variable) ? Kind::literal : Kind::variable, base};
  }

  // A pointer in a struct may have been loaded as a number.
  const Value* source = isa<IntToPtrInst>(base) ? cast<IntToPtrInst>(base)->getOperand(0) : base;
  if (source != base && counts_from_shared_window(source)) return {Kind::shared_window, base};
  if (const auto* load = dyn_cast<LoadInst>(source);
      load != nullptr && load->getDataLayout().getTypeStoreSize(load->getType()) == 8) {
    APInt offset(64, 0);
    if (load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true) ==
        parameters)
      return {Kind::parameter, base, offset.getZExtValue()};
  }
  return {Kind::unknown, base};
}

Origins::Origins(const Value* pointer, const Value* parameters) {
  SmallVector<const Value*> bases;
  getUnderlyingObjects(pointer, bases, nullptr, 0);
  for (const Value* base : bases) origins_.push_back(origin_of(const_cast<Value*>(base), parameters));
}

}  // namespace warpsan::compiler
