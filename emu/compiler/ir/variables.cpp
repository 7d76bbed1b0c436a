#include "compiler/ir/variables.h"

#include <llvm/IR/ReplaceConstant.h>

#include "abi/thread.h"
#include "compiler/ir/function_context.h"

namespace warpsan::compiler {
namespace {

constexpr unsigned shared_space = 3;
constexpr unsigned constant_space = 4;
constexpr std::uint64_t dynamic_shared_alignment = 1024;
constexpr StringRef managed_attribute = "warpsan.managed";

// Whether the constant holds the address of a variable that will move.
bool points_to_variable(const Constant& constant) {
  if (const auto* variable = dyn_cast<GlobalVariable>(&constant))
    return !variable->isConstant() || variable->isExternallyInitialized();
  return !isa<GlobalValue>(constant) && any_of(constant.operand_values(), [](const Value* part) {
    return points_to_variable(*cast<Constant>(part));
  });
}

bool used_outside(const Value& value, ArrayRef<Function*> kernels) {
  return any_of(value.users(), [&](const User* user) {
    const auto* instruction = dyn_cast<Instruction>(user);
    return instruction != nullptr ? !is_contained(kernels, instruction->getFunction())
                                  : used_outside(*user, kernels);
  });
}

// It gets its type and contents in compiler/tables.
GlobalVariable* declare_descriptor(GlobalVariable& variable) {
  Module& module = *variable.getParent();
  return new GlobalVariable(module, Type::getInt8Ty(module.getContext()), false, GlobalValue::ExternalLinkage,
                            nullptr, variable.getName() + ".home");
}

}  // namespace

bool is_shared(const GlobalVariable& variable) { return variable.getAddressSpace() == shared_space; }

bool is_literal(const GlobalVariable& variable) {
  return variable.isConstant() && !variable.isExternallyInitialized() && variable.hasInitializer() &&
         !is_shared(variable) && !points_to_variable(*variable.getInitializer());
}

std::optional<std::uint64_t> size_of_object(const Value& object) {
  if (const auto* local = dyn_cast<AllocaInst>(&object))
    if (const std::optional<TypeSize> size = local->getAllocationSize(local->getDataLayout()))
      return size->getFixedValue();
  if (const auto* global = dyn_cast<GlobalVariable>(&object); global != nullptr && !global->isDeclaration())
    return global->getDataLayout().getTypeAllocSize(global->getValueType());
  return std::nullopt;
}

void mark_managed_variables(Module& module) {
  const GlobalVariable* annotations = module.getNamedGlobal("llvm.global.annotations");
  if (annotations == nullptr) return;
  for (Value* entry : annotations->getInitializer()->operands()) {
    auto* variable = dyn_cast<GlobalVariable>(cast<User>(entry)->getOperand(0)->stripPointerCasts());
    StringRef text;
    if (variable != nullptr && getConstantStringInfo(cast<User>(entry)->getOperand(1), text) &&
        text == managed_attribute)
      variable->addAttribute(managed_attribute);
  }
}

abi::VariableKind kind_of(const GlobalVariable& variable) {
  if (variable.hasAttribute(managed_attribute)) return abi::VariableKind::managed;
  return variable.getAddressSpace() == constant_space ? abi::VariableKind::constant
                                                      : abi::VariableKind::device;
}

VariableHomes::VariableHomes(Module& module, ArrayRef<Function*> kernels) {
  std::vector<GlobalVariable*> variables;
  for (GlobalVariable& variable : module.globals()) variables.push_back(&variable);
  for (GlobalVariable* variable : variables) {
    variable->removeDeadConstantUsers();
    if (variable->getName().starts_with("llvm.") || variable->getSection() == "llvm.metadata") continue;
    if (is_literal(*variable)) {
      if (!variable->use_empty()) literals.push_back(variable);
    } else if (is_shared(*variable)) {
      if (!variable->isDeclaration() && used_outside(*variable, kernels))
        common_shared[variable] = declare_descriptor(*variable);
    } else if (!variable->isDeclaration() || !variable->use_empty()) {
      descriptors[variable] = declare_descriptor(*variable);
    }
  }
}

KernelLayout VariableHomes::move_uses(FunctionContext& context) {
  Function& function = context.function();
  SmallVector<Constant*> moving;
  for (GlobalVariable& variable : function.getParent()->globals())
    if (is_shared(variable) || descriptors.contains(&variable)) moving.push_back(&variable);
  convertUsersOfConstantsToInstructions(moving, &function, false);

  KernelLayout layout;
  for (Constant* each : moving) {
    auto& variable = *cast<GlobalVariable>(each);
    const auto is_here = [&](const Use& use) {
      const auto* instruction = dyn_cast<Instruction>(use.getUser());
      return instruction != nullptr && instruction->getFunction() == &function;
    };
    if (none_of(variable.uses(), is_here)) continue;
    variable.replaceUsesWithIf(
        context.at_entry().CreateAddrSpaceCast(address_of(variable, context, layout), variable.getType()),
        is_here);
  }
  layout.dynamic_offset = alignTo(layout.dynamic_offset + abi::shared_gap, dynamic_shared_alignment);
  return layout;
}

Value* VariableHomes::address_of(GlobalVariable& variable, FunctionContext& context, KernelLayout& layout) {
  IRBuilder<>& builder = context.at_entry();
  if (!is_shared(variable))
    return load_constant(builder, builder.getPtrTy(), descriptors[&variable],
                         offsetof(abi::Variable, address));
  if (is_dynamic_shared(variable)) {
    layout.dynamic = &variable;
    return context.block_field(builder.getPtrTy(), offsetof(abi::Block, dynamic_shared));
  }

  const std::uint64_t size = *size_of_object(variable);
  const Align alignment = variable.getAlign().valueOrOne();
  layout.static_bytes = alignTo(layout.static_bytes, alignment) + size;
  if (GlobalVariable* descriptor = common_shared.lookup(&variable)) {
    layout.uses_common = true;
    return builder.CreatePtrAdd(
        context.block_field(builder.getPtrTy(), offsetof(abi::Block, common_shared)),
        load_constant(builder, builder.getInt64Ty(), descriptor, offsetof(abi::SharedVariable, offset)));
  }
  const std::uint64_t offset =
      alignTo(layout.dynamic_offset + abi::shared_gap, std::max(alignment.value(), abi::shared_gap));
  layout.offsets[&variable] = offset;
  layout.dynamic_offset = offset + size;
  return builder.CreatePtrAdd(context.block_field(builder.getPtrTy(), offsetof(abi::Block, shared)),
                              builder.getInt64(offset));
}

}  // namespace warpsan::compiler
