// The parts of LLVM that most of the compiler uses. This header is precompiled.
#pragma once

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpsan::compiler {

using namespace llvm;

// The function's instructions of one class, in a list that stays valid while they are changed.
template <class T = Instruction>
std::vector<T*> instructions_of(Function& function) {
  std::vector<T*> found;
  for (Instruction& instruction : instructions(function))
    if (auto* wanted = dyn_cast<T>(&instruction)) found.push_back(wanted);
  return found;
}

// The name of the function that this value calls; empty if it is no direct call.
inline StringRef callee_name(const Value* value) {
  const auto* call = dyn_cast_or_null<CallBase>(value);
  return call != nullptr && call->getCalledFunction() != nullptr ? call->getCalledFunction()->getName() : "";
}

inline std::optional<std::uint64_t> constant_of(const Value* value) {
  const auto* constant = dyn_cast<ConstantInt>(value);
  return constant != nullptr ? std::optional(constant->getZExtValue()) : std::nullopt;
}

// For memory that does not change while the function runs.
inline LoadInst* as_invariant(LoadInst* load) {
  load->setMetadata(LLVMContext::MD_invariant_load, MDNode::get(load->getContext(), {}));
  return load;
}

// The same for a member of a struct.
inline LoadInst* load_constant(IRBuilderBase& builder, Type* type, Value* base, std::uint64_t offset) {
  return as_invariant(builder.CreateLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset))));
}

// Adds `block` and all that can reach it to `seen`, without passing through those already there.
inline void visit_predecessors(BasicBlock* block, df_iterator_default_set<BasicBlock*>& seen) {
  for ([[maybe_unused]] const BasicBlock* reached : inverse_depth_first_ext(block, seen)) {
  }
}

inline void replace(Instruction& old, Value* replacement) {
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

// The bits of a value of at most eight bytes, as an i64; null for other values.
inline Value* bits_of(IRBuilderBase& builder, Value* value) {
  Type* type = value->getType();
  if (type->isPointerTy()) return builder.CreatePtrToInt(value, builder.getInt64Ty());
  const unsigned width = type->getPrimitiveSizeInBits();
  if (width == 0 || width > 64) return nullptr;
  return builder.CreateZExt(builder.CreateBitCast(value, builder.getIntNTy(width)), builder.getInt64Ty());
}

// Turns the local variables whose address is not needed into values.
inline void promote_scalars(Function& function) {
  DominatorTree dominators(function);
  for (;;) {
    std::vector<AllocaInst*> scalars;
    for (Instruction& instruction : function.getEntryBlock())
      if (auto* local = dyn_cast<AllocaInst>(&instruction); local != nullptr && isAllocaPromotable(local))
        scalars.push_back(local);
    if (scalars.empty()) return;
    PromoteMemToReg(scalars, dominators);
  }
}

inline AllocaInst* add_local(Function& function, Type* type) {
  return IRBuilder<>(&function.getEntryBlock(), function.getEntryBlock().begin()).CreateAlloca(type);
}

}  // namespace warpsan::compiler
