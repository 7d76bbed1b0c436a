#include "compiler/codegen/warps/warp_code.h"

#include <llvm/Analysis/CFG.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

#include "compiler/analysis/intervals.h"
#include "compiler/codegen/warps/emitter.h"
#include "compiler/codegen/warps/locals.h"
#include "compiler/ir/source_map.h"
#include "compiler/ir/variables.h"

namespace warpsan::compiler {
namespace {

// Vector code takes several times as long to compile.
constexpr unsigned most_instructions = 2500;
constexpr unsigned most_inlined_math_instructions = 48;
constexpr std::uint64_t most_local_bytes = 16 << 10;
constexpr std::uint64_t spill_bytes_per_instruction = 512;

constexpr const char* too_large = "it is large";

// The hooks that do not make a thread wait.
constexpr StringRef hooks_for_lanes[] = {"inline_bounds", "inline_shared",       "inline_region",
                                         "inline_atomic", "inline_apply",        "inline_use",
                                         "check_access",  "find_region",         "find_space",
                                         "start_copy",    "commit_copies",       "await_copies",
                                         "pass_fence",    "take_turn",           "read_special",
                                         "sleep_for",     "reached_unsupported", "trapped",
                                         "printf",        "assertion_failed",    "malloc",
                                         "free"};

bool needs_fibers(const CallInst& each) {
  StringRef name = callee_name(&each);
  if (!name.consume_front("__warpsan_")) return name.empty();
  if (name == "meet_warp") return !constant_of(each.getArgOperand(5));
  if (name != "wait_at_barrier") return !is_contained(hooks_for_lanes, name);
  const auto arrive = static_cast<std::uint64_t>(BarrierOp::arrive);
  return constant_of(each.getArgOperand(1)) != 0 || constant_of(each.getArgOperand(2)) != 0 ||
         constant_of(each.getArgOperand(4)).value_or(arrive) == arrive || !constant_of(each.getArgOperand(5));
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

void run_passes(Function& function, StringRef pipeline) {
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  PassBuilder builder;
  builder.registerModuleAnalyses(modules);
  builder.registerFunctionAnalyses(functions);
  builder.registerLoopAnalyses(loops);
  builder.crossRegisterProxies(loops, functions, components, modules);
  FunctionPassManager passes;
  cantFail(builder.parsePassPipeline(passes, pipeline));
  passes.run(function, functions);
}

// Math functions that are a few instructions, like fminf and __popc, then have a vector form.
void inline_small_callees(Function& kernel) {
  for (CallInst* each : instructions_of<CallInst>(kernel)) {
    const Function& callee = *each->getCalledFunction();
    const bool is_small_math = callee.getName().starts_with("__nv_") && callee.size() == 1 &&
                               callee.getInstructionCount() <= most_inlined_math_instructions;
    InlineFunctionInfo info;
    if (is_small_math || callee.getName() == "__warpsan_inline_use") InlineFunction(*each, info);
  }
}

// What only informs the optimiser would be emitted lane by lane.
void remove_hints(Function& kernel) {
  for (IntrinsicInst* each : instructions_of<IntrinsicInst>(kernel))
    if (each->isAssumeLikeIntrinsic() && each->use_empty()) each->eraseFromParent();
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
bool walks_irregular_data(const Nesting& nesting, const Divergence& divergence, Operations& operations) {
  const auto is_load = [&](const Value* each) {
    return divergence.varies(each) && !thread_field_of(*each) &&
           (isa<LoadInst>(each) || operations.access_of(each) != nullptr);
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

WarpCode compile_copy(Function& kernel, std::uint64_t traits) {
  stripDebugInfo(kernel);
  inline_small_callees(kernel);
  remove_hints(kernel);
  branch_on_private_bounds(kernel);
  read_parameters_in_place(kernel);
  Operations operations(kernel);
  if (operations.sites().size() > abi::most_warp_sites) return {.obstacle = too_large};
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
  const bool needs_whole_rows = !Divergence(nesting, operations, Divergence::Among::warp).meets_together();
  const auto among = needs_whole_rows ? Divergence::Among::row : Divergence::Among::warp;
  split_inductions(nesting, Divergence(nesting, operations, among));

  if (const Divergence in_block(nesting, operations, Divergence::Among::block);
      !in_block.apart_at_barrier && !in_block.may_return_before_barrier) {
    mark_raceless_accesses(kernel, operations, traits);
    // Where a thread returned matters only to a barrier that it misses.
    for (CallInst* each : instructions_of<CallInst>(kernel))
      if (callee_name(each) == operation::note_return) each->eraseFromParent();
  }
  const Divergence divergence(nesting, operations, among);
  if (!divergence.meets_together())
    return {.obstacle = "its lanes may be apart at a barrier or warp operation"};
  if (has_phi_without_lanes(kernel, divergence))
    return {.obstacle = "it has a variable of a type without vectors"};
  if (!nesting.leads_to_meeting(&kernel.getEntryBlock()) &&
      walks_irregular_data(nesting, divergence, operations))
    return {.obstacle = "its threads walk through data of different lengths"};
  Function* entry = WarpEmitter(kernel, nesting, divergence, operations).run();
  return {entry, local_bytes_of(*entry) + spill_bytes_per_instruction * kernel.getInstructionCount(),
          needs_whole_rows, operations.sites()};
}

WarpCode try_to_compile(Function& kernel, std::uint64_t traits) {
  const std::vector<CallInst*> calls = instructions_of<CallInst>(kernel);
  if (kernel.hasOptNone()) return {.obstacle = "it was compiled with -G"};
  if ((traits & abi::trait::spins) != 0) return {.obstacle = "it may spin"};
  if ((traits & abi::trait::deep_stack) != 0) return {.obstacle = "it has calls that were not inlined"};
  if (kernel.getInstructionCount() > 3 * most_instructions) return {.obstacle = too_large};
  if (const auto found = find_if(calls, [](const CallInst* each) { return needs_fibers(*each); });
      found != calls.end())
    return {.obstacle = ("it calls " + callee_name(*found)).str()};
  if (any_of(instructions_of<StoreInst>(kernel), publishes_local))
    return {.obstacle = "it stores the address of a local"};

  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&kernel, copies);
  WarpCode code = compile_copy(*copy, traits);
  copy->eraseFromParent();

  // The kernel itself now seldom runs, so it should be quick to compile rather than to run.
  for (CallInst* each : calls)
    if (code.entry != nullptr &&
        is_contained({"__warpsan_inline_shared", "__warpsan_inline_region"}, callee_name(each)))
      each->setIsNoInline();
  return code;
}

}  // namespace

WarpCode compile_for_warps(Function& kernel, std::uint64_t traits) {
  WarpCode code = try_to_compile(kernel, traits);
  if (code.entry == nullptr && std::getenv("WARPSAN_EXPLAIN_ENGINES") != nullptr)
    errs() << "warpsan: " << name_of_kernel(kernel.getName().split('.').first)
           << " runs thread by thread, because " << code.obstacle << '\n';
  return code;
}

}  // namespace warpsan::compiler
