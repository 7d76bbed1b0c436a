// Control flow as masks of lanes. See compiler/codegen/warps/emitter.h.
#include <llvm/IR/MDBuilder.h>

#include "compiler/codegen/threads/thread_code.h"
#include "compiler/codegen/warps/emitter.h"

namespace warpsan::compiler {
namespace {

// An iteration is already the work of 32 threads, and its code is long.
MDNode* without_unrolling(LLVMContext& context) {
  MDNode* loop = MDNode::getDistinct(
      context, {nullptr, MDNode::get(context, MDString::get(context, "llvm.loop.unroll.disable"))});
  loop->replaceOperandWith(0, loop);
  return loop;
}

}  // namespace

WarpEmitter::WarpEmitter(Function& kernel, const Nesting& nesting, const Divergence& divergence,
                         const SiteList& sites)
    : kernel_(kernel),
      nesting_(nesting),
      divergence_(divergence),
      sites_(sites),
      layout_(kernel.getDataLayout()),
      function_(Function::Create(kernel.getFunctionType(), GlobalValue::InternalLinkage,
                                 kernel.getName() + ".warp", kernel.getParent())),
      builder_(add_entry(*function_)),
      warp_(function_->getArg(0)) {
  function_->setAttributes(kernel.getAttributes());
  for (const Instruction& each : instructions(kernel)) {
    if (!is<op::FusedAccess>(&each) && !isa<LoadInst, StoreInst>(each)) continue;
    if (each.getParent()->isEntryBlock() && isa<LoadInst>(each)) continue;
    ++accesses_;
    accesses_in_loops_ += nesting.loops.getLoopFor(each.getParent()) != nullptr ? 1 : 0;
  }
}

Function* WarpEmitter::run() {
  Value* first_thread = load_field(builder_.getPtrTy(), offsetof(abi::Warp, threads));
  values_[kernel_.getArg(1)] = function_->getArg(1);
  BasicBlock* entry = &kernel_.getEntryBlock();
  declare(entry);
  all_lanes_ = load_field(builder_.getInt32Ty(), offsetof(abi::Warp, alive));
  builder_.CreateStore(all_lanes_, variables_[entry]);
  emit(entry);
  builder_.CreateRetVoid();
  compile_for_thread(*function_, first_thread, sites_);
  promote_scalars(*function_);
  return function_;
}

// No lane is on its way to these blocks yet.
void WarpEmitter::declare(ArrayRef<BasicBlock*> blocks) {
  for (BasicBlock* block : blocks) {
    builder_.CreateStore(builder_.getInt32(0),
                         variables_[block] = add_local(*function_, builder_.getInt32Ty()));
    for (PHINode& phi : block->phis()) {
      Type* type = divergence_.varies(&phi) ? vector_type(phi.getType()) : phi.getType();
      builder_.CreateStore(PoisonValue::get(type), variables_[&phi] = add_local(*function_, type));
    }
  }
}

void WarpEmitter::emit(BasicBlock* block) {
  const Nesting::Node& node = nesting_[block];
  const auto waiting = [&] { return builder_.CreateLoad(builder_.getInt32Ty(), variables_[block]); };
  BasicBlock* start = add_block();
  BasicBlock* end = add_block();
  BranchInst* guard = builder_.CreateCondBr(builder_.CreateIsNotNull(waiting()), start, end);
  if (isa<UnreachableInst>(block->getTerminator()))
    guard->setMetadata(LLVMContext::MD_prof, MDBuilder(builder_.getContext()).createUnlikelyBranchWeights());
  builder_.SetInsertPoint(start);

  const bool is_loop = nesting_.loops.isLoopHeader(block);
  if (is_loop) {
    declare(node.after_loop);
    builder_.CreateBr(start = add_block());
    builder_.SetInsertPoint(start);
  }
  lanes_ = waiting();
  builder_.CreateStore(builder_.getInt32(0), variables_[block]);
  for (PHINode& phi : block->phis()) {
    AllocaInst* variable = variables_[&phi];
    values_[&phi] = builder_.CreateLoad(variable->getAllocatedType(), variable);
    builder_.CreateStore(PoisonValue::get(variable->getAllocatedType()), variable);
  }
  declare(node.inside);
  emit_instructions(block);
  for (BasicBlock* child : node.inside) emit(child);

  if (is_loop) {
    // Lanes that have failed go on with arbitrary values, which might never end the loop.
    lanes_ = waiting();
    BasicBlock* after = add_block();
    builder_.CreateCondBr(builder_.CreateIsNotNull(alive_lanes()), start, after)
        ->setMetadata(LLVMContext::MD_loop, without_unrolling(builder_.getContext()));
    builder_.SetInsertPoint(after);
    for (BasicBlock* child : node.after_loop) emit(child);
  }
  builder_.CreateBr(end);
  builder_.SetInsertPoint(end);
}

void WarpEmitter::emit_instructions(BasicBlock* block) {
  for (Instruction* each = &*block->getFirstNonPHIIt(); !each->isTerminator(); each = each->getNextNode()) {
    if (needs_turns(*each)) {
      Instruction& first = *each;
      emit_turns(first, *(each = last_in_turn(first)));
    } else {
      emit(*each);
    }
  }

  auto* branch = dyn_cast<BranchInst>(block->getTerminator());
  if (branch == nullptr) return;
  if (branch->isUnconditional()) return emit_edge(block, branch->getSuccessor(0), lanes_);
  Value* condition = branch->getCondition();
  Value* none = builder_.getInt32(0);
  if (divergence_.varies(condition)) {
    Value* taken = to_bits(vector_of(condition));
    emit_edge(block, branch->getSuccessor(0), builder_.CreateAnd(lanes_, taken));
    emit_edge(block, branch->getSuccessor(1), builder_.CreateAnd(lanes_, builder_.CreateNot(taken)));
  } else {
    emit_edge(block, branch->getSuccessor(0), builder_.CreateSelect(scalar_of(condition), lanes_, none));
    emit_edge(block, branch->getSuccessor(1), builder_.CreateSelect(scalar_of(condition), none, lanes_));
  }
}

// There are no critical edges, so outside a join the values can be set whether or not a lane takes this edge.
void WarpEmitter::emit_edge(BasicBlock* from, BasicBlock* to, Value* lanes) {
  builder_.CreateStore(builder_.CreateOr(builder_.CreateLoad(lanes->getType(), variables_[to]), lanes),
                       variables_[to]);
  for (PHINode& phi : to->phis()) {
    Value* incoming = phi.getIncomingValueForBlock(from);
    Value* value = divergence_.varies(&phi) ? vector_of(incoming) : scalar_of(incoming);
    if (divergence_.is_join(to))
      value = builder_.CreateSelect(to_conditions(lanes), value,
                                    builder_.CreateLoad(value->getType(), variables_[&phi]));
    builder_.CreateStore(value, variables_[&phi]);
  }
}

// Both functions return a value of one type, or null.
Value* WarpEmitter::either_way(Value* condition, function_ref<Value*()> likely,
                               function_ref<Value*()> otherwise) {
  if (condition == nullptr) return otherwise();
  const std::array ways{add_block(), add_block()};
  BasicBlock* end = add_block();
  builder_.CreateCondBr(condition, ways[0], ways[1],
                        MDBuilder(builder_.getContext()).createLikelyBranchWeights());
  PHINode* result = nullptr;
  for (const auto& [block, way] : zip(ways, std::array{likely, otherwise})) {
    builder_.SetInsertPoint(block);
    if (Value* value = way()) {
      if (result == nullptr) result = PHINode::Create(value->getType(), 2, "", end);
      result->addIncoming(value, builder_.GetInsertBlock());
    }
    builder_.CreateBr(end);
  }
  builder_.SetInsertPoint(end);
  return result;
}

}  // namespace warpsan::compiler
