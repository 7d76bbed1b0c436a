#include "compiler/debug/variable_names.h"

#include <llvm/IR/DIBuilder.h>

#include "abi/thread.h"
#include "compiler/debug/variable_copies.h"
#include "compiler/ir/device_code.h"
#include "compiler/ir/hook.h"

namespace warpsan::compiler {
namespace {

DIGlobalVariable* description_of(const GlobalVariable& variable) {
  SmallVector<DIGlobalVariableExpression*> all;
  variable.getDebugInfo(all);
  return all.empty() ? nullptr : all.front()->getVariable();
}

void forget(const Module& module, const DenseSet<DIGlobalVariable*>& variables) {
  for (DICompileUnit* unit : module.debug_compile_units()) {
    SmallVector<Metadata*> kept;
    for (DIGlobalVariableExpression* each : unit->getGlobalVariables())
      if (!variables.contains(each->getVariable())) kept.push_back(each);
    unit->replaceGlobalVariables(MDTuple::get(module.getContext(), kept));
  }
}

void find_users(Value& value, SetVector<Function*>& functions) {
  for (User* user : value.users()) {
    if (auto* instruction = dyn_cast<Instruction>(user))
      functions.insert(instruction->getFunction());
    else if (isa<ConstantExpr>(user))
      find_users(*user, functions);
  }
}

// Clang does not describe an `extern` variable, and its type in the IR has no sign.
DIType* describe(Type* type, Module& module) {
  DIBuilder builder(module);
  if (type->isArrayTy()) {
    const auto count = static_cast<std::int64_t>(type->getArrayNumElements());
    return builder.createArrayType(
        module.getDataLayout().getTypeAllocSizeInBits(type), 0, describe(type->getArrayElementType(), module),
        builder.getOrCreateArray({builder.getOrCreateSubrange(0, count > 0 ? count : -1)}));
  }
  const std::uint64_t bits =
      type->isSized() ? module.getDataLayout().getTypeAllocSizeInBits(type).getFixedValue() : 8;
  if (type->isFloatTy() || type->isDoubleTy())
    return builder.createBasicType(bits == 32 ? "float" : "double", bits, dwarf::DW_ATE_float);
  if (type->isIntegerTy() && bits > 8)
    return builder.createBasicType(bits == 16   ? "short"
                                   : bits == 32 ? "int"
                                                : "long",
                                   bits, dwarf::DW_ATE_signed);
  if (type->isPointerTy()) return builder.createPointerType(nullptr, bits);
  if (auto* record = dyn_cast<StructType>(type); record != nullptr && record->hasName()) {
    StringRef name = record->getName().split('.').second.split('.').first;
    if (name.contains("::")) name = name.rsplit("::").second;
    DebugInfoFinder finder;
    finder.processModule(module);
    for (DIType* known : finder.types())
      if (known->getName().split('<').first == name && known->getSizeInBits() == bits) return known;
  }
  return bits > 8 ? describe(ArrayType::get(Type::getInt8Ty(type->getContext()), bits / 8), module)
                  : builder.createBasicType("unsigned char", 8, dwarf::DW_ATE_unsigned_char);
}

DIType* index_type(DIBuilder& builder) {
  DIType* number = builder.createBasicType("unsigned int", 32, dwarf::DW_ATE_unsigned);
  SmallVector<Metadata*> members;
  for (const char* name : {"x", "y", "z"})
    members.push_back(builder.createMemberType(nullptr, name, nullptr, 0, 32, 0, 32 * members.size(),
                                               DINode::FlagZero, number));
  // The gdb extension knows a frame of device code by this name.
  return builder.createQualifiedType(
      dwarf::DW_TAG_const_type,
      builder.createStructType(nullptr, "cuda_index", nullptr, 0, 96, 0, DINode::FlagZero, nullptr,
                               builder.getOrCreateArray(members)));
}

}  // namespace

void name_shared_variables(Module& device, ArrayRef<Function*> users_functions) {
  DIBuilder builder(device);
  DenseSet<DIGlobalVariable*> described;
  for (GlobalVariable& variable : device.globals()) {
    if (!is_shared(variable)) continue;
    DIGlobalVariable* description = description_of(variable);
    if (description != nullptr) described.insert(description);
    variable.eraseMetadata(LLVMContext::MD_dbg);
    SetVector<Function*> functions;
    find_users(variable, functions);
    for (Function* function : functions) {
      if (!is_contained(users_functions, function)) continue;
      DISubprogram* scope = function->getSubprogram();
      DIType* type =
          description != nullptr ? description->getType() : describe(variable.getValueType(), device);
      VariableCopies::show(
          *function,
          builder.createAutoVariable(scope, name_of(variable), scope->getFile(), scope->getLine(), type),
          ConstantExpr::getAddrSpaceCast(&variable, PointerType::getUnqual(device.getContext())));
    }
  }
  forget(device, described);
}

void name_builtins(Function& function) {
  SetVector<std::pair<DISubprogram*, DILocation*>> instances;
  for (const Instruction& instruction : instructions(function))
    for (const DILocation* at = instruction.getDebugLoc(); at != nullptr; at = at->getInlinedAt())
      instances.insert({at->getScope()->getSubprogram(), at->getInlinedAt()});

  AllocaInst* slot = add_local(function, PointerType::getUnqual(function.getContext()));
  IRBuilder<> code(slot->getParent(), std::next(slot->getIterator()));
  code.SetCurrentDebugLocation({});
  StoreInst* store = code.CreateStore(call(code, WARPSAN_HOOK(__warpsan_current_thread), {}), slot);

  using namespace dwarf;
  const auto in_block = [](std::uint64_t offset) {
    return std::vector<std::uint64_t>{DW_OP_deref, DW_OP_plus_uconst, offsetof(abi::Thread, block),
                                      DW_OP_deref, DW_OP_plus_uconst, offset};
  };
  const std::pair<const char*, std::vector<std::uint64_t>> builtins[] = {
      {"threadIdx", {DW_OP_deref, DW_OP_plus_uconst, offsetof(abi::Thread, index)}},
      {"blockIdx", in_block(offsetof(abi::Block, index))},
      {"blockDim", in_block(offsetof(abi::Block, dim))},
      {"gridDim", in_block(offsetof(abi::Block, grid_dim))}};
  DIBuilder builder(*function.getParent());
  DIType* type = index_type(builder);
  for (const auto& [scope, inlined_at] : instances)
    for (const auto& [name, path] : builtins)
      slot->getParent()->insertDbgRecordBefore(
          DbgVariableRecord::createDVRDeclare(
              slot, builder.createAutoVariable(scope, name, scope->getFile(), scope->getLine(), type),
              builder.createExpression(path),
              DILocation::get(function.getContext(), scope->getLine(), 0, scope, inlined_at)),
          store->getIterator());
}

void name_device_variables(const VariableHomes& homes, const Module& host) {
  static_assert(offsetof(abi::Variable, address) == 0);
  LLVMContext& context = host.getContext();
  DenseSet<DIGlobalVariable*> stand_ins;
  for (const auto& [variable, descriptor] : homes.descriptors) {
    DIGlobalVariable* description = description_of(*variable);
    if (description == nullptr) continue;
    variable->eraseMetadata(LLVMContext::MD_dbg);
    descriptor->addDebugInfo(DIGlobalVariableExpression::get(
        context, description, DIExpression::get(context, {dwarf::DW_OP_deref})));
    StringRef name = variable->getName();
    name.consume_back(device_suffix);
    const GlobalVariable* stand_in = host.getNamedGlobal(name);
    if (stand_in != nullptr && description_of(*stand_in) != nullptr)
      stand_ins.insert(description_of(*stand_in));
  }
  forget(host, stand_ins);
}

}  // namespace warpsan::compiler
