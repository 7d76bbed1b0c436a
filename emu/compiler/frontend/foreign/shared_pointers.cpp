#include "compiler/frontend/foreign/shared_pointers.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/IR/InlineAsm.h>

namespace warpsan::compiler {
namespace {

constexpr unsigned shared_space = 3;

Value* convert_address(IRBuilder<>& builder, StringRef instruction, Value* address) {
  auto* type = FunctionType::get(builder.getInt64Ty(), {builder.getInt64Ty()}, false);
  return builder.CreateCall(InlineAsm::get(type, (instruction + " $0, $1;").str(), "=l,l", false), address);
}

Value* offset_of(IRBuilder<>& builder, Value* pointer, Type* type) {
  Value* generic =
      builder.CreatePtrToInt(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()), builder.getInt64Ty());
  return builder.CreateZExtOrTrunc(convert_address(builder, "cvta.to.shared.u64", generic), type);
}

// An operand that is only ever an address stays a pointer, so that the checks know its object.
void widen_shared_operands(CallInst& statement) {
  const auto& assembly = *cast<InlineAsm>(statement.getCalledOperand());
  SmallVector<StringRef> constraints;
  StringRef(assembly.getConstraintString()).split(constraints, ',');
  const auto outputs = count_if(constraints, [](StringRef each) { return each.starts_with("="); });
  std::string text(assembly.getAsmString());
  erase_if(text, isSpace);

  IRBuilder<> builder(&statement);
  SmallVector<Value*> arguments(statement.args());
  for (auto [n, argument] : enumerate(arguments)) {
    if (!is_shared_pointer(argument) || constraints[outputs + n] != "r") continue;
    const std::string name = "[$" + std::to_string(outputs + n);
    if (StringRef(text).contains(name + "]") || StringRef(text).contains(name + "+"))
      constraints[outputs + n] = "l";
    else
      argument = offset_of(builder, argument, builder.getInt32Ty());
  }
  const auto types = map_to_vector(arguments, [](const Value* each) { return each->getType(); });
  replace(statement, builder.CreateCall(InlineAsm::get(FunctionType::get(statement.getType(), types, false),
                                                       assembly.getAsmString(), join(constraints, ","),
                                                       assembly.hasSideEffects()),
                                        arguments));
}

}  // namespace

bool is_shared_pointer(const Value* value) {
  return value->getType()->isPointerTy() && value->getType()->getPointerAddressSpace() == shared_space;
}

void widen_shared_pointers(Function& function) {
  for (Instruction* each : instructions_of(function)) {
    IRBuilder<> builder(each);
    if (auto* call = dyn_cast<CallInst>(each); call != nullptr && call->isInlineAsm()) {
      if (any_of(call->args(), is_shared_pointer)) widen_shared_operands(*call);
    } else if (isa<PtrToIntInst>(each) && is_shared_pointer(each->getOperand(0))) {
      replace(*each, offset_of(builder, each->getOperand(0), each->getType()));
    } else if (isa<IntToPtrInst>(each) && is_shared_pointer(each)) {
      Value* generic = convert_address(builder, "cvta.shared.u64",
                                       builder.CreateZExt(each->getOperand(0), builder.getInt64Ty()));
      replace(*each, builder.CreateAddrSpaceCast(builder.CreateIntToPtr(generic, builder.getPtrTy()),
                                                 each->getType()));
    }
  }
}

void access_through_generic_pointers(Function& function) {
  for (Instruction* each : instructions_of(function)) {
    if (!isa<LoadInst, StoreInst>(each)) continue;
    Use& pointer = each->getOperandUse(isa<LoadInst>(each) ? 0 : 1);
    IRBuilder<> builder(each);
    pointer.set(builder.CreateAddrSpaceCast(pointer, builder.getPtrTy()));
  }
}

}  // namespace warpsan::compiler
