#include "compiler/frontend/flatten.h"

#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/InstructionSimplify.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/PassInstrumentation.h>
#include <llvm/Transforms/Scalar/SROA.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/debug/variable_copies.h"
#include "compiler/frontend/markers.h"
#include "compiler/frontend/retarget.h"
#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

// In instructions. A callee above the first size is inlined only while its caller is below the second.
constexpr unsigned large_callee = 400;
constexpr unsigned enormous_caller = 40000;
// What all the copies of one callee in one caller may come to, so that a tree of calls does not double at
// each level. This does not hold back a callee that synchronises, whose checks need a site for each call.
constexpr unsigned most_copied = 6000;
constexpr unsigned most_copied_if_noinline = 800;

// Structs are returned whole, and LLVM's own simplification does not find the members of their members.
Value* simpler_form(Instruction& instruction, const SimplifyQuery& query) {
  if (auto* member = dyn_cast<ExtractValueInst>(&instruction))
    if (Value* inserted = FindInsertedValue(member->getAggregateOperand(), member->getIndices()))
      return inserted;
  return simplifyInstruction(&instruction, query);
}

// Findings name only whole pointers and local variables in memory: see SourceMap::name_of. With templates,
// the other records outnumber the instructions, and each level of inlining would copy them.
void drop_unnamed_variables(Function& function) {
  DenseSet<std::pair<const Value*, const DILocalVariable*>> kept;
  for (Instruction& instruction : instructions(function))
    for (DbgVariableRecord& record : make_early_inc_range(filterDbgVars(instruction.getDbgRecordRange()))) {
      const Value* value = record.isKillLocation() ? nullptr : record.getVariableLocationOp(0);
      if (!isa_and_nonnull<Instruction, Argument>(value) ||
          !(value->getType()->isPointerTy() || value->getType()->isIntegerTy(64)) ||
          record.getExpression()->getNumElements() != 0 ||
          (isa<AllocaInst>(value) && !record.isDbgDeclare()) ||
          !kept.insert({value, record.getVariable()}).second)
        record.eraseFromParent();
    }
}

class Flattener {
 public:
  explicit Flattener(VariableCopies* copies) : copies_(copies) {
    analyses_.registerPass([] { return PassInstrumentationAnalysis(); });
    analyses_.registerPass([] { return DominatorTreeAnalysis(); });
    analyses_.registerPass([] { return AssumptionAnalysis(); });
    analyses_.registerPass([] { return TargetIRAnalysis(); });
  }

  void flatten(Function& function) {
    if (function.isDeclaration()) return;
    if (const auto [state, is_new] = states_.try_emplace(&function); !is_new) {
      state->second.recursive |= !state->second.done;
      return;
    }
    // Promotion can turn a call through a pointer into a direct one.
    inline_calls(function);
    do simplify(function);
    while (inline_calls(function));
    if (copies_ != nullptr)
      copies_->settle(function);
    else
      drop_unnamed_variables(function);
    State& state = states_[&function];
    state.done = true;
    state.size = function.getInstructionCount();
    state.synchronises = any_of(instructions(function), [](const Instruction& each) {
      const Rules* rules = rules_of(&each);
      return rules != nullptr && (rules->has_own_site || rules->waits || is<op::WarpOperation>(&each));
    });
  }

 private:
  struct State {
    bool done = false;
    bool recursive = false;
    bool synchronises = false;
    unsigned size = 0;
  };

  static bool is_copied_too_much(const Function& callee, const State& state, std::uint64_t calls) {
    const unsigned most = callee.hasFnAttribute(noinline_attribute) ? most_copied_if_noinline : most_copied;
    return calls > 1 && state.size > large_callee && calls * state.size > most && !state.synchronises;
  }

  bool inline_calls(Function& caller) {
    bool any = false;
    unsigned size = caller.getInstructionCount();
    const std::vector<CallInst*> sites = instructions_of<CallInst>(caller);
    DenseMap<Function*, std::uint64_t> calls;
    for (const CallInst* site : sites) ++calls[site->getCalledFunction()];
    for (CallInst* site : sites) {
      Function* callee = site->getCalledFunction();
      if (callee == nullptr || callee->isDeclaration()) continue;
      flatten(*callee);
      const State state = states_[callee];
      if (state.recursive || callee->isVarArg() || is_copied_too_much(*callee, state, calls[callee]) ||
          (state.size > large_callee && size > enormous_caller))
        continue;
      InlineFunctionInfo info;
      if (!InlineFunction(*site, info).isSuccess()) continue;
      size += state.size;
      any = true;
    }
    return any;
  }

  void simplify(Function& function) {
    free_locals(function);
    do {
      SROAPass(SROAOptions::PreserveCFG).run(function, analyses_);
      analyses_.clear(function, "");
      while (fold_constants(function)) {
      }
    } while (free_locals(function));
  }

  // Returns whether anything that kept a local in memory has gone.
  bool free_locals(Function& function) {
    const bool removed = remove_safe_markers(function);
    return (copies_ != nullptr && copies_->update(function)) || removed;
  }

  // Returns whether a branch was removed.
  static bool fold_constants(Function& function) {
    const SimplifyQuery query = SimplifyQuery(function.getDataLayout()).getWithoutUndef();
    bool folded = false;
    for (BasicBlock* block : ReversePostOrderTraversal<Function*>(&function)) {
      for (Instruction& instruction : make_early_inc_range(*block)) {
        Value* simpler = instruction.use_empty() ? nullptr : simpler_form(instruction, query);
        if (simpler != nullptr && simpler != &instruction) instruction.replaceAllUsesWith(simpler);
        if (!isInstructionTriviallyDead(&instruction)) continue;
        salvageDebugInfo(instruction);
        instruction.eraseFromParent();
      }
      folded |= ConstantFoldTerminator(block);
    }
    folded |= EliminateUnreachableBlocks(function);
    for (BasicBlock& block : make_early_inc_range(function)) MergeBlockIntoPredecessor(&block);
    return folded;
  }

  VariableCopies* copies_;  // Only in a debug build.
  FunctionAnalysisManager analyses_;
  DenseMap<Function*, State> states_;
};

}  // namespace

void remove_unused_functions(Module& module, ArrayRef<Function*> kernels) {
  const DenseSet<Function*> kept(kernels.begin(), kernels.end());
  SetVector<Function*> suspects;
  for (Function& function : module) suspects.insert(&function);
  while (!suspects.empty()) {
    Function* function = suspects.pop_back_val();
    if (!function->isDiscardableIfUnused() || kept.contains(function)) continue;
    if (all_of(function->users(), IsaPred<Constant>)) function->removeDeadConstantUsers();
    if (!function->use_empty()) continue;
    for (Instruction& instruction : instructions(*function))
      for (Value* operand : instruction.operand_values())
        if (auto* named = dyn_cast<Function>(operand)) suspects.insert(named);
    function->eraseFromParent();
  }
}

void flatten(Module& module, ArrayRef<Function*> kernels, VariableCopies* copies) {
  Flattener flattener(copies);
  for (Function* kernel : kernels) flattener.flatten(*kernel);
  for (Function& function : module) flattener.flatten(function);
  remove_unused_functions(module, kernels);
}

}  // namespace warpsan::compiler
