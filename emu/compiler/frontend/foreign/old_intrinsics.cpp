#include "compiler/frontend/foreign/old_intrinsics.h"

#include <llvm/IR/InlineAsm.h>

#include <array>

namespace warpsan::compiler {
namespace {

// Its second argument picks the instruction, and its result is a word and a predicate.
struct WithModes {
  StringRef name;
  StringRef constraints;
  std::array<StringRef, 4> modes;
};

constexpr std::array<WithModes, 2> intrinsics{{
    {"llvm.nvvm.shfl.sync.i32",
     "=r,=b,r,r,r,r,r",
     {"shfl.sync.idx.b32 $0|$1, $4, $5, $6, $2;", "shfl.sync.up.b32 $0|$1, $4, $5, $6, $2;",
      "shfl.sync.down.b32 $0|$1, $4, $5, $6, $2;", "shfl.sync.bfly.b32 $0|$1, $4, $5, $6, $2;"}},
    {"llvm.nvvm.vote.sync",
     "=r,=b,r,r,b",
     {"vote.sync.all.pred $1, $4, $2;", "vote.sync.any.pred $1, $4, $2;", "vote.sync.uni.pred $1, $4, $2;",
      "vote.sync.ballot.b32 $0, $4, $2;"}},
}};

// The mode is a constant only once its callers are inlined, so it becomes a switch that is folded then.
void replace_call(CallInst& call, const WithModes& intrinsic) {
  BasicBlock* before = call.getParent();
  BasicBlock* after = before->splitBasicBlock(&call);
  before->getTerminator()->eraseFromParent();
  IRBuilder<> builder(&call);
  PHINode* result = builder.CreatePHI(call.getType(), intrinsic.modes.size());
  const SmallVector<Value*> arguments(call.args());
  SwitchInst* choice = nullptr;
  for (const auto [mode, text] : enumerate(intrinsic.modes)) {
    BasicBlock* own = BasicBlock::Create(call.getContext(), "", call.getFunction(), after);
    builder.SetInsertPoint(before);
    if (choice == nullptr)
      choice = builder.CreateSwitch(call.getArgOperand(1), own);
    else
      choice->addCase(builder.getInt32(mode), own);
    builder.SetInsertPoint(own);
    result->addIncoming(
        builder.CreateCall(InlineAsm::get(call.getFunctionType(), text, intrinsic.constraints, true),
                           arguments),
        own);
    builder.CreateBr(after);
  }
  replace(call, result);
}

}  // namespace

void replace_old_intrinsics(Module& module) {
  for (const WithModes& intrinsic : intrinsics) {
    Function* declared = module.getFunction(intrinsic.name);
    if (declared == nullptr) continue;
    for (User* user : make_early_inc_range(declared->users())) replace_call(*cast<CallInst>(user), intrinsic);
    declared->eraseFromParent();
  }
}

}  // namespace warpsan::compiler
