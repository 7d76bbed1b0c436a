#include "compiler/host/pointers.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/host.h"
#include "compiler/ir/hook.h"

namespace warpsan::compiler {
namespace {

// Whether the pointer is kept or passed on, and not only followed.
bool escapes(const Value& pointer) {
  return any_of(pointer.uses(), [](const Use& use) {
    const User* user = use.getUser();
    if (isa<StoreInst>(user)) return use.getOperandNo() == 0;
    return isa<ReturnInst, PHINode, SelectInst, InsertValueInst, InsertElementInst>(user) ||
           (isa<CallBase>(user) && !isa<IntrinsicInst>(user));
  });
}

bool may_go_backwards(const GetElementPtrInst& step) {
  return any_of(step.indices(),
                [&](const Use& index) { return !isKnownNonNegative(index, step.getDataLayout()); });
}

}  // namespace

namespace {

// Its start for `index` 0, and its size for 1.
Value* load_range(IRBuilderBase& builder, unsigned range, unsigned index) {
  Type* word = builder.getInt64Ty();
  Value* ranges = builder.GetInsertBlock()->getModule()->getOrInsertGlobal(
      "__warpsan_watched", ArrayType::get(word, sizeof __warpsan_watched / 8));
  return builder.CreateLoad(word, builder.CreateConstGEP1_32(word, ranges, 2 * range + index));
}

}  // namespace

Value* is_watched(IRBuilderBase& builder, Value* address, unsigned range) {
  Value* offset =
      builder.CreateSub(builder.CreatePtrToInt(address, builder.getInt64Ty()), load_range(builder, range, 0));
  return builder.CreateICmpULT(offset, load_range(builder, range, 1));
}

// Any array may reach into the host's own watched memory, and one with indices from 1 may start before the
// arena.
Value* may_lead_to_watched(IRBuilderBase& builder, Value* array) {
  constexpr std::uint64_t reach = std::uint64_t{1} << 36;
  Value* offset = builder.CreateSub(builder.CreatePtrToInt(builder.CreateFreeze(array), builder.getInt64Ty()),
                                    load_range(builder, 0, 0));
  return builder.CreateOr(
      builder.CreateICmpULT(builder.CreateAdd(offset, builder.getInt64(reach)),
                            builder.CreateAdd(load_range(builder, 0, 1), builder.getInt64(2 * reach))),
      builder.CreateIsNotNull(load_range(builder, 1, 1)));
}

void announce_shifted_pointers(Function& function) {
  std::vector<std::pair<Value*, GetElementPtrInst*>> shifts;
  for (GetElementPtrInst* result : instructions_of<GetElementPtrInst>(function)) {
    if (!result->getType()->isPointerTy() || result->getAddressSpace() != 0 || !escapes(*result)) continue;
    Value* origin = result;
    bool backwards = false;
    for (; isa<GetElementPtrInst>(origin); origin = cast<GetElementPtrInst>(origin)->getPointerOperand())
      backwards |= may_go_backwards(*cast<GetElementPtrInst>(origin));
    if (backwards && !isa<AllocaInst, Constant>(origin)) shifts.emplace_back(origin, result);
  }
  for (const auto& [origin, result] : shifts) {
    Instruction* next = result->getNextNode();
    IRBuilder<> builder(next);
    builder.SetInsertPoint(
        SplitBlockAndInsertIfThen(is_watched(builder, origin, 0), next, false,
                                  MDBuilder(builder.getContext()).createUnlikelyBranchWeights()));
    call(builder, WARPSAN_HOOK(__warpsan_pointer_derived), {origin, result});
  }
}

void announce_frees(Function& function, function_ref<Constant*(const Instruction&)> location_of) {
  for (CallBase* each : instructions_of<CallBase>(function)) {
    const Function* callee = each->getCalledFunction();
    if (callee == nullptr || each->arg_empty() || !each->getArgOperand(0)->getType()->isPointerTy()) continue;
    const StringRef name = callee->getName();
    IRBuilder<> builder(each);
    Value* size = nullptr;
    if (name == "free" && callee->isDeclaration()) size = builder.getInt64(0);
    if (name == "_ZdlPv" || name == "_ZdaPv") size = builder.getInt64(1);
    if (name == "_ZdlPvm" || name == "_ZdaPvm") size = each->getArgOperand(1);
    if (size != nullptr)
      call(builder, WARPSAN_HOOK(__warpsan_host_free), {each->getArgOperand(0), size, location_of(*each)});
  }
}

}  // namespace warpsan::compiler
