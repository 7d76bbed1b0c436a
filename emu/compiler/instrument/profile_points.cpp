#include "compiler/instrument/profile_points.h"

#include "abi/module.h"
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
    if (each.origins.is_private() || instruction.hasMetadata(op::continues_access)) return;
    MemoryOperand memory = memory_of_access(instruction);
    memory.flags = each.flags;
    count_access(instruction, memory);
  }

  void count_access(Instruction& at, const MemoryOperand& memory) {
    Site site = context_.describe(at);
    if (is_emulated(site)) return;
    site.flags |= memory.flags & (access::reads | access::writes);
    builder_.SetInsertPoint(&at);
    Value* lanes = meet(builder_.CreatePtrToInt(memory.address, builder_.getInt64Ty()), as_word(memory.size));
    Value* width = builder_.CreateTrunc(memory.alignment, builder_.getInt32Ty());
    context_.set_site(create(builder_, op::CountAccess{lanes, width}), site);
  }

  // Only those that the user wrote: not a header's, nor one by which clang leaves a scope, which has no line.
  void add_branch(Instruction& branch) {
    const DILocation* at = branch.getDebugLoc();
    if (at == nullptr || at->getLine() == 0 || !context_.sources().is_users(at->getScope())) return;
    builder_.SetInsertPoint(&branch);
    Value* lanes = meet(way_taken(branch), builder_.getInt64(0));
    create(builder_, op::CountBranch{lanes});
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
    create(builder_, op::NoteOperand{builder_.CreateFreeze(operand), size});
    return create(builder_, op::ActiveMask{});
  }

  FunctionContext& context_;
  IRBuilder<> builder_;
};

}  // namespace

void place_profile_points(const Effects& effects, const LoopInfo& loops, ArrayRef<SpinLoop> spins,
                          bool lockstep, FunctionContext& context) {
  Function& function = context.function();
  if (context.is_kernel()) create(context.at_entry(), op::BeginCounting{});
  ProfilePoints points(context);
  for (const auto& [instruction, each] : effects.accesses) points.add(*instruction, each);
  for (Instruction* each : instructions_of(function)) {
    for (const MemoryOperand& memory : memory_of(each))
      if (memory.size != nullptr) points.count_access(*each, memory);
    if (isa<BranchInst, SwitchInst>(each) && each->getNumSuccessors() > 1) points.add_branch(*each);
  }

  place_convergence_points(effects, loops, spins, lockstep);
  if (lockstep) return;
  for (const auto& point : find_all<op::Converge>(function)) {
    IRBuilder<> builder(point.instruction);
    replace(*point.instruction, create(builder, op::GatherLanes{point}));
  }
}

}  // namespace warpsan::compiler
