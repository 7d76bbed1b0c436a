#include "compiler/instrument/profile_points.h"

#include "abi/module.h"
#include "compiler/frontend/ptx/lowering.h"
#include "compiler/instrument/convergence.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

// Our headers build these from plain loads and stores, which say nothing about the hardware's.
bool is_emulated(const Site& site) {
  const StringRef operation = site.operation;
  return operation.starts_with("tex") || operation.starts_with("surf") || operation.ends_with("_matrix_sync");
}

class ProfilePoints {
 public:
  explicit ProfilePoints(FunctionContext& context)
      : context_(context), builder_(context.function().getContext()) {}

  void add(CallInst& instruction, const Access& each) {
    if (each.origins.is_private() || instruction.hasMetadata(continues_access)) return;
    builder_.SetInsertPoint(&instruction);
    const std::uint32_t flags = each.flags & (access::reads | access::writes);
    if (const std::optional<Marker> marker = Marker::of(&instruction))
      return count_access(instruction, marker->address(), marker->size(),
                          builder_.getInt32(marker->alignment()), flags);
    const Atomic atomic = *Atomic::of(&instruction);
    count_access(instruction, atomic.address, builder_.getInt64(size_of(atomic.type)),
                 builder_.getInt32(size_of(atomic.type)), flags);
  }

  void add_async_copy(CallInst& copy) {
    builder_.SetInsertPoint(&copy);
    Value* width = copy.getArgOperand(2);
    Value* source_bytes = builder_.CreateBinaryIntrinsic(Intrinsic::umin, copy.getArgOperand(3), width);
    count_access(copy, copy.getArgOperand(1), as_word(source_bytes), width, access::reads);
    count_access(copy, copy.getArgOperand(0), as_word(width), width, access::writes);
  }

  // Only those that the user wrote: not a header's, nor one by which clang leaves a scope, which has no line.
  void add_branch(Instruction& branch) {
    const DILocation* at = branch.getDebugLoc();
    if (at == nullptr || at->getLine() == 0 || !context_.sources().is_users(at->getScope())) return;
    builder_.SetInsertPoint(&branch);
    Value* lanes = meet(way_taken(branch), builder_.getInt64(0));
    call(builder_, "__warpsan_count_branch", {context_.thread(), lanes, context_.number(builder_, branch)});
  }

 private:
  Value* as_word(Value* value) { return builder_.CreateZExt(value, builder_.getInt64Ty()); }

  // Cases that share their code are one way.
  Value* way_taken(Instruction& branch) {
    auto* choice = dyn_cast<SwitchInst>(&branch);
    if (choice == nullptr) return as_word(cast<BranchInst>(branch).getCondition());
    SetVector<BasicBlock*> ways(succ_begin(choice), succ_end(choice));
    const auto number = [&](BasicBlock* way) { return builder_.getInt64(find(ways, way) - ways.begin()); };
    Value* taken = number(choice->getDefaultDest());
    for (const auto& each : choice->cases())
      taken = builder_.CreateSelect(builder_.CreateICmpEQ(choice->getCondition(), each.getCaseValue()),
                                    number(each.getCaseSuccessor()), taken);
    return taken;
  }

  // Returns the lanes that are there together.
  Value* meet(Value* operand, Value* size) {
    call(builder_, "__warpsan_note_operand", {context_.thread(), builder_.CreateFreeze(operand), size});
    return call(builder_, "__warpsan_active_mask", builder_.getInt32Ty(), {});
  }

  void count_access(const Instruction& at, Value* address, Value* size, Value* width, std::uint32_t flags) {
    Site site = context_.describe(at);
    if (is_emulated(site)) return;
    site.flags |= flags;
    Value* lanes = meet(builder_.CreatePtrToInt(address, builder_.getInt64Ty()), size);
    call(builder_, "__warpsan_count_access",
         {context_.thread(), lanes, width, context_.number(builder_, site)});
  }

  FunctionContext& context_;
  IRBuilder<> builder_;
};

}  // namespace

void place_profile_points(const Effects& effects, const LoopInfo& loops, ArrayRef<SpinLoop> spins,
                          bool lockstep, FunctionContext& context) {
  Function& function = context.function();
  if (context.is_kernel()) call(context.at_entry(), "__warpsan_begin_counting", {context.thread()});
  ProfilePoints points(context);
  for (const auto& [instruction, each] : effects.accesses) points.add(*instruction, each);
  for (Instruction* each : instructions_of(function)) {
    if (callee_name(each) == "__warpsan_async_copy") points.add_async_copy(*cast<CallInst>(each));
    if (isa<BranchInst, SwitchInst>(each) && each->getNumSuccessors() > 1) points.add_branch(*each);
  }

  place_convergence_points(effects, loops, spins, lockstep, context);
  if (lockstep) return;
  for (CallInst* each : instructions_of<CallInst>(function))
    if (callee_name(each) == "__warpsan_converge")
      each->setCalledFunction(
          function.getParent()->getOrInsertFunction("__warpsan_gather_lanes", each->getFunctionType()));
}

}  // namespace warpsan::compiler
