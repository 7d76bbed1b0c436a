#include "compiler/codegen/warps/warp_code.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>

#include "compiler/analysis/intervals.h"
#include "compiler/codegen/warps/emitter.h"
#include "compiler/codegen/warps/locals.h"
#include "compiler/ir/passes.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

// Vector code takes several times as long to compile.
constexpr unsigned most_instructions = 2500;
constexpr unsigned most_inlined_math_instructions = 48;
constexpr std::uint64_t most_local_bytes = 16 << 10;
constexpr std::uint64_t spill_bytes_per_instruction = 512;

constexpr const char* too_large = "it is large";

// Why this call keeps its kernel on threads, or null.
const char* obstacle_in(const CallInst& each) {
  if (each.getCalledFunction() == nullptr) return op::has_calls;
  if (const auto meeting = match<op::Meeting>(&each))
    return meeting->operation.op.if_constant() ? nullptr : "its choice of warp operation is not constant";
  if (const auto barrier = match<op::Barrier>(&each))
    return barrier->number.if_constant() == 0U && barrier->threads.if_constant() == 0U &&
                   barrier->op.if_constant().value_or(BarrierOp::arrive) != BarrierOp::arrive &&
                   barrier->alignment.if_constant()
               ? nullptr
               : "it has named barriers";
  // An exchange that takes no turn continues the one before it, and other lanes would come between the two.
  if (const auto atomic = match<op::CheckedAtomic>(&each);
      atomic && (*atomic->op == AtomicOp::exchange || *atomic->op == AtomicOp::compare_exchange) &&
      !atomic->access.has(abi::access::takes_turns))
    return "it has atomics on 128 bits";
  const Rules* rules = rules_of(&each);
  return rules != nullptr ? rules->needs_threads : nullptr;
}

// Only separate stacks can tell one thread's local variables from another's.
bool publishes_local(const StoreInst* store) {
  return isa<AllocaInst>(getUnderlyingObject(store->getValueOperand())) &&
         !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
}

std::uint64_t local_bytes_of(Function& function) {
  std::uint64_t bytes = 0;
  for (const AllocaInst* local : instructions_of<AllocaInst>(function))
    bytes += *size_of_object(*local) + local->getAlign().value();
  return bytes;
}

// Math functions that are a few instructions, like fminf and __popc, then have a vector form.
void inline_small_callees(Function& kernel) {
  for (CallInst* each : instructions_of<CallInst>(kernel)) {
    const Function& callee = *each->getCalledFunction();
    const bool is_small_math = callee.getName().starts_with("__nv_") && callee.size() == 1 &&
                               callee.getInstructionCount() <= most_inlined_math_instructions;
    InlineFunctionInfo info;
    if (is_small_math) InlineFunction(*each, info);
  }
}

// A taint is rare, so the lanes should not take turns to look at theirs.
void branch_on_taints(Function& kernel) {
  for (const auto& check : find_all<op::CheckTaint>(kernel)) {
    IRBuilder<> builder(check.instruction);
    Instruction* rarely =
        SplitBlockAndInsertIfThen(builder.CreateIsNotNull(check.taint), check.instruction->getIterator(),
                                  false, MDBuilder(kernel.getContext()).createUnlikelyBranchWeights());
    check.instruction->moveBefore(*rarely->getParent(), rarely->getIterator());
  }
}

// Each lane compares its state, and the warp then asks the engine once.
void pass_loops_together(Function& kernel) {
  for (const auto& leave : find_all<op::LeaveLoop>(kernel)) leave.instruction->eraseFromParent();
  for (const auto& pass : find_all<op::PassLoop>(kernel)) {
    IRBuilder<> builder(pass.instruction);
    Value* counter = builder.CreatePtrAdd(pass.watch, builder.getInt64(offsetof(abi::LoopWatch, passes)));
    Value* passes = builder.CreateLoad(builder.getInt64Ty(), counter);
    Value* is_same = builder.CreateICmpEQ(
        builder.CreateFreeze(builder.CreateLoad(builder.getInt64Ty(), pass.watch)), pass.state);
    builder.CreateStore(pass.state, pass.watch);
    builder.CreateStore(builder.CreateAdd(passes, builder.getInt64(1)), counter);
    set_site(
        *create(builder, op::WarpPass{builder.CreateAnd(builder.CreateIsNotNull(passes), is_same),
                                      builder.CreateICmpUGT(passes, builder.getInt64(abi::most_passes))}),
        *site_of(*pass.instruction));
    pass.instruction->eraseFromParent();
  }
}

// What only informs the optimiser would be emitted lane by lane.
void remove_hints(Function& kernel) {
  for (IntrinsicInst* each : instructions_of<IntrinsicInst>(kernel))
    if (each->isAssumeLikeIntrinsic() && each->use_empty()) each->eraseFromParent();
}

// All calls are inlined, so PTX's exit is a return.
void return_at_exits(Function& kernel) {
  for (const auto& exit : find_all<op::Exit>(kernel)) {
    BasicBlock* block = exit.instruction->getParent();
    block->splitBasicBlock(exit.instruction->getNextNode());
    block->getTerminator()->eraseFromParent();
    IRBuilder<> builder(block);
    set_site(*create(builder, op::Return{}), *site_of(*exit.instruction));
    builder.CreateRetVoid();
    exit.instruction->eraseFromParent();
  }
  removeUnreachableBlocks(kernel);
}

// Lanes that return need not wait for each other.
void separate_returns(Function& kernel) {
  for (ReturnInst* end : instructions_of<ReturnInst>(kernel)) {
    BasicBlock* shared = end->getParent();
    if (shared->size() > 1 || !shared->hasNPredecessorsOrMore(2)) continue;
    const SmallVector<BasicBlock*> ways(predecessors(shared));
    for (BasicBlock* from : drop_begin(ways)) {
      BasicBlock* own = add_entry(kernel);
      ReturnInst::Create(kernel.getContext(), own);
      from->getTerminator()->replaceSuccessorWith(shared, own);
    }
  }
}

// A counter or pointer that varies only by where it starts becomes that start plus a count that does not
// vary.
void split_inductions(const Nesting& nesting, const Divergence& divergence) {
  for (const Loop* loop : nesting.loops.getLoopsInPreorder())
    for (PHINode& phi : make_early_inc_range(loop->getHeader()->phis())) {
      auto* next = dyn_cast<Instruction>(phi.getIncomingValueForBlock(loop->getLoopLatch()));
      if (!divergence.varies(&phi) || next == nullptr || next->getNumOperands() != 2 ||
          next->getOperand(0) != &phi || divergence.varies(next->getOperand(1)) ||
          nesting.loops.getLoopFor(next->getParent()) != loop ||
          !is_contained<unsigned>({Instruction::Add, Instruction::Sub, Instruction::GetElementPtr},
                                  next->getOpcode()))
        continue;
      auto* step = dyn_cast<GetElementPtrInst>(next);
      IRBuilder<> builder(&loop->getHeader()->front());
      PHINode* count = builder.CreatePHI(step != nullptr ? builder.getInt64Ty() : phi.getType(), 2);
      count->addIncoming(Constant::getNullValue(count->getType()), loop->getLoopPreheader());
      builder.SetInsertPoint(next);
      count->addIncoming(
          builder.CreateBinOp(next->getOpcode() == Instruction::Sub ? Instruction::Sub : Instruction::Add,
                              count, builder.CreateSExtOrTrunc(next->getOperand(1), count->getType())),
          loop->getLoopLatch());
      builder.SetInsertPoint(loop->getHeader()->getFirstInsertionPt());
      Value* start = phi.getIncomingValueForBlock(loop->getLoopPreheader());
      phi.replaceAllUsesWith(step != nullptr ? builder.CreateGEP(step->getSourceElementType(), start, count)
                                             : builder.CreateAdd(start, count));
      phi.eraseFromParent();
    }
}

bool has_phi_without_lanes(Function& kernel, const Divergence& divergence) {
  return any_of(instructions_of<PHINode>(kernel),
                [&](const PHINode* phi) { return divergence.varies(phi) && !has_lanes(phi->getType()); });
}

// Where each thread walks through data for as long as the data say, as along a row of a sparse matrix, most
// lanes would idle and the rest would miss the cache.
bool walks_irregular_data(const Nesting& nesting, const Divergence& divergence) {
  const auto is_load = [&](const Value* each) {
    return divergence.varies(each) && (isa<LoadInst>(each) || is<op::FusedAccess>(each));
  };
  return any_of(nesting.loops.getLoopsInPreorder(), [&](const Loop* loop) {
    SmallVector<BasicBlock*> exiting;
    loop->getExitingBlocks(exiting);
    SetVector<const Value*> deciding;
    for (BasicBlock* block : exiting)
      if (none_of(successors(block), [&](const BasicBlock* next) { return nesting[next].is_way_out; }))
        deciding.insert(block->getTerminator());
    for (unsigned n = 0; n < deciding.size(); ++n)
      for (const Value* part : cast<User>(deciding[n])->operand_values())
        if (divergence.varies(part)) deciding.insert(part);
    return any_of(deciding, is_load) && any_of(loop->blocks(), [&](const BasicBlock* block) {
             return any_of(make_pointer_range(*block), is_load);
           });
  });
}

// Code that computes `threadIdx.y * blockDim.x` is written for rows of any length, as Kokkos's is.
bool numbers_threads_across_rows(Function& kernel) {
  return any_of(instructions_of<BinaryOperator>(kernel), [](const BinaryOperator* product) {
    const auto is_row = [](const Value* each) {
      const auto index = match<op::ThreadIndex>(each);
      return index && *index->axis == op::Axis::y;
    };
    const auto is_width = [](const Value* each) {
      const auto field = match<op::BlockField>(each);
      return field && *field->offset == offsetof(abi::Block, dim);
    };
    return product->getOpcode() == Instruction::Mul && any_of(product->operand_values(), is_row) &&
           any_of(product->operand_values(), is_width);
  });
}

WarpCode compile_copy(Function& kernel, std::uint64_t traits, const SiteList& sites) {
  stripDebugInfo(kernel);
  return_at_exits(kernel);
  inline_small_callees(kernel);
  branch_on_taints(kernel);
  pass_loops_together(kernel);
  remove_hints(kernel);
  branch_on_private_bounds(kernel);
  read_parameters_in_place(kernel);
  const std::vector<std::uint64_t> fused_sites = fuse_accesses(kernel);
  if (fused_sites.size() > abi::most_warp_sites) return {.obstacle = too_large};
  run_passes(kernel, "dce,sroa,early-cse,simplifycfg,early-cse,adce,lower-switch");
  remove_hints(kernel);
  if (kernel.getInstructionCount() > most_instructions || local_bytes_of(kernel) > most_local_bytes)
    return {.obstacle = too_large};
  share_locals_among_lanes(kernel);
  separate_returns(kernel);
  run_passes(kernel, "early-cse,break-crit-edges,loop-simplify,lcssa");

  const Nesting nesting(kernel);
  if (ReversePostOrderTraversal<Function*> forward(&kernel);
      containsIrreducibleCFG<BasicBlock*>(forward, nesting.loops))
    return {.obstacle = "it jumps into a loop"};
  const Divergence in_any_warp(nesting, Divergence::Among::warp);
  const bool needs_whole_rows = in_any_warp.apart_at_barrier ||
                                (!in_any_warp.meets_together() && !numbers_threads_across_rows(kernel) &&
                                 Divergence(nesting, Divergence::Among::row).meets_together());
  const auto among = needs_whole_rows ? Divergence::Among::row : Divergence::Among::warp;
  split_inductions(nesting, Divergence(nesting, among));

  if (const Divergence in_block(nesting, Divergence::Among::block);
      !in_block.apart_at_barrier && !in_block.may_return_before_barrier) {
    mark_raceless_accesses(kernel, traits);
    // Where a thread returned matters only to a barrier that it misses.
    for (const auto& end : find_all<op::Return>(kernel)) end.instruction->eraseFromParent();
  }
  const Divergence divergence(nesting, among);
  if (divergence.apart_at_barrier) return {.obstacle = "its lanes may be apart at a barrier"};
  if (has_phi_without_lanes(kernel, divergence))
    return {.obstacle = "it has a variable of a type without vectors"};
  if (!nesting.leads_to_meeting(&kernel.getEntryBlock()) && walks_irregular_data(nesting, divergence))
    return {.obstacle = (traits & abi::trait::spins) != 0
                            ? "each of its threads waits on its own"
                            : "its threads walk through data of different lengths"};
  Function* entry = WarpEmitter(kernel, nesting, divergence, sites).run();
  return {entry, local_bytes_of(*entry) + spill_bytes_per_instruction * kernel.getInstructionCount(),
          needs_whole_rows, fused_sites, !divergence.meets_together() || (traits & abi::trait::spins) != 0};
}

}  // namespace

WarpCode compile_for_warps(Function& kernel, std::uint64_t traits, const SiteList& sites) {
  if (kernel.hasOptNone()) return {.obstacle = "it was compiled with -G"};
  if ((traits & abi::trait::deep_stack) != 0) return {.obstacle = op::has_calls};
  if (kernel.getInstructionCount() > 3 * most_instructions) return {.obstacle = too_large};
  for (const CallInst* each : instructions_of<CallInst>(kernel))
    if (const char* obstacle = obstacle_in(*each)) return {.obstacle = obstacle};
  if (any_of(instructions_of<StoreInst>(kernel), publishes_local))
    return {.obstacle = "it stores the address of a local"};

  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&kernel, copies);
  WarpCode code = compile_copy(*copy, traits, sites);
  copy->eraseFromParent();

  return code;
}

}  // namespace warpsan::compiler
