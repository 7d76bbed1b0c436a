#include "compiler/phase_loop.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>

#include "abi/thread.h"
#include "compiler/retarget.h"
#include "compiler/uniformity.h"

namespace warpsan::compiler {
namespace {

Value* load_fixed(IRBuilderBase& builder, Type* type, Value* base, std::uint64_t offset) {
  return as_invariant(builder.CreateLoad(type, builder.CreatePtrAdd(base, builder.getInt64(offset))));
}

class ThreadLoop {
 public:
  explicit ThreadLoop(Function& phase)
      : phase_(phase),
        context_(phase.getContext()),
        body_(&phase.getEntryBlock()),
        threads_(phase.getArg(0)),
        builder_(context_) {}

  void build(const DenseMap<BasicBlock*, unsigned>& next_phases) {
    std::vector<Use*> thread_uses;
    for (Use& use : threads_->uses()) thread_uses.push_back(&use);
    const bool ordered = any_of(instructions(phase_), [](const Instruction& each) {
      return each.isVolatile() || callee_name(&each).starts_with("__warpsan_");
    });
    const std::vector<ReturnInst*> returns = instructions_of<ReturnInst>(phase_);

    builder_.SetInsertPoint(BasicBlock::Create(context_, "", &phase_, body_));
    for (AllocaInst* local : instructions_of<AllocaInst>(phase_))
      local->moveBefore(*builder_.GetInsertBlock(), builder_.GetInsertPoint());
    block_ = load_fixed(builder_, builder_.getPtrTy(), threads_, offsetof(abi::Thread, block));
    latch_ = BasicBlock::Create(context_, "", &phase_);
    end_ = BasicBlock::Create(context_, "", &phase_);
    ReturnInst::Create(context_, end_);

    AllocaInst* next = add_output(
        builder_.getInt32Ty(),
        builder_.CreatePtrAdd(
            block_, builder_.getInt64(offsetof(abi::Block, phase) + offsetof(abi::PhaseState, next))));
    for (ReturnInst* each : returns) {
      new StoreInst(builder_.getInt32(next_phases.lookup(each->getParent())), next, each->getIterator());
      ReplaceInstWithInst(each, BranchInst::Create(latch_));
    }
    connect_uniform_values();

    DenseMap<LoadInst*, std::uint64_t> field_loads;
    for (Instruction& each : *body_)
      if (const std::optional<std::uint64_t> field = thread_field_of(each))
        field_loads[cast<LoadInst>(&each)] = *field;
    fields_[offsetof(abi::Thread, block)] = block_;
    if (ordered)
      loop_in_scheduled_order(thread_uses);
    else
      loop_in_index_order();
    for (const auto& [load, field] : field_loads)
      if (Value* known = fields_.lookup(field)) load->replaceAllUsesWith(known);
    promote_scalars(phase_);
    if (!ordered) declare_parallel();
  }

 private:
  // A value that every thread computes alike. It is stored once, after the loop.
  AllocaInst* add_output(Type* type, Value* target) {
    AllocaInst* local = builder_.CreateAlloca(type);
    new StoreInst(Constant::getNullValue(type), local, body_->begin());
    IRBuilder<> end(end_->getTerminator());
    end.CreateStore(end.CreateLoad(type, local), target);
    return local;
  }

  void connect_uniform_values() {
    for (CallInst* each : instructions_of<CallInst>(phase_)) {
      const bool is_input = callee_name(each) == uniform_input;
      if (!is_input && callee_name(each) != uniform_output) continue;
      const std::uint64_t field =
          is_input ? offsetof(abi::PhaseState, uniform_in) : offsetof(abi::PhaseState, uniform_out);
      Value* address = builder_.CreatePtrAdd(load_phase_field(builder_, builder_.getPtrTy(), block_, field),
                                             each->getArgOperand(0));
      for (User* user : each->users())
        if (is_input) cast<LoadInst>(user)->moveBefore(*builder_.GetInsertBlock(), builder_.GetInsertPoint());
      if (!is_input && !each->use_empty()) address = add_output(getLoadStoreType(each->user_back()), address);
      each->replaceAllUsesWith(address);
      each->eraseFromParent();
    }
  }

  // Starts a loop from `first` to `limit` that runs at least once. `latch` ends its body and goes on to
  // `exit`.
  Value* count(Value* first, Value* limit, BasicBlock* latch, BasicBlock* exit) {
    BasicBlock* before = builder_.GetInsertBlock();
    BasicBlock* header = BasicBlock::Create(context_, "", &phase_, body_);
    builder_.CreateBr(header);
    builder_.SetInsertPoint(header);
    PHINode* counter = builder_.CreatePHI(first->getType(), 2);
    IRBuilder<> end(latch);
    Value* next = end.CreateAdd(counter, ConstantInt::get(first->getType(), 1), "", true, true);
    end.CreateCondBr(end.CreateICmpULT(next, limit), header, exit);
    counter->addIncoming(first, before);
    counter->addIncoming(next, latch);
    return counter;
  }

  Value* phase_number(std::uint64_t offset) {
    return load_phase_field(builder_, builder_.getInt32Ty(), block_, offset);
  }

  void loop_in_scheduled_order(ArrayRef<Use*> thread_uses) {
    Value* thread_count = phase_number(offsetof(abi::PhaseState, thread_count));
    Value* lane_order = phase_number(offsetof(abi::PhaseState, lane_order));
    Value* warp_order =
        load_phase_field(builder_, builder_.getPtrTy(), block_, offsetof(abi::PhaseState, warp_order));
    Value* last_lane = builder_.getInt32(abi::warp_size - 1);
    Value* turns =
        builder_.CreateAnd(builder_.CreateAdd(thread_count, last_lane), builder_.CreateNot(last_lane));

    Value* turn = count(phase_number(offsetof(abi::PhaseState, first_turn)), turns, latch_, end_);
    Value* warp = builder_.CreateLoad(
        builder_.getInt8Ty(),
        builder_.CreatePtrAdd(warp_order, builder_.CreateUDiv(turn, builder_.getInt32(abi::warp_size))));
    Value* linear = builder_.CreateOr(
        builder_.CreateMul(builder_.CreateZExt(warp, turn->getType()), builder_.getInt32(abi::warp_size)),
        builder_.CreateXor(builder_.CreateAnd(turn, last_lane), lane_order));
    Value* thread = builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), sizeof(abi::Thread)), threads_,
                                       builder_.CreateZExt(linear, builder_.getInt64Ty()));
    builder_.CreateCondBr(builder_.CreateICmpULT(linear, thread_count), body_, latch_);
    fields_[offsetof(abi::Thread, linear)] = linear;
    for (Use* use : thread_uses) {
      auto* user = cast<Instruction>(use->getUser());
      // Any thread of the block finds the same region, so that can leave the loop.
      if (callee_name(user) == "__warpsan_find_region")
        cast<CallInst>(user)->getCalledFunction()->addFnAttr(Attribute::Speculatable);
      else
        use->set(thread);
    }
  }

  void loop_in_index_order() {
    std::array<Value*, 3> dim{};
    for (std::uint64_t axis = 0; axis < 3; ++axis) {
      dim[axis] = load_fixed(builder_, builder_.getInt32Ty(), block_, offsetof(abi::Block, dim) + 4 * axis);
      builder_.CreateAssumption(builder_.CreateICmpULT(builder_.CreateSub(dim[axis], builder_.getInt32(1)),
                                                       builder_.getInt32(abi::max_block_threads)));
    }
    Value* linear = builder_.getInt32(0);
    BasicBlock* exit = end_;
    for (std::uint64_t axis = 3; axis-- > 0;) {
      BasicBlock* latch = axis == 0 ? latch_ : BasicBlock::Create(context_, "", &phase_, end_);
      Value* index = count(builder_.getInt32(0), dim[axis], latch, std::exchange(exit, latch));
      linear =
          builder_.CreateAdd(builder_.CreateMul(linear, dim[axis], "", true, true), index, "", true, true);
      fields_[offsetof(abi::Thread, index) + 4 * axis] = index;
    }
    fields_[offsetof(abi::Thread, linear)] = linear;
    builder_.CreateBr(body_);
  }

  // Threads share nothing within a phase but the locals that are left on the stack.
  void declare_parallel() {
    if (!instructions_of<AllocaInst>(phase_).empty()) return;
    MDNode* group = MDNode::getDistinct(context_, {});
    for (Instruction& each : instructions(phase_))
      if (each.mayReadOrWriteMemory()) each.setMetadata(LLVMContext::MD_access_group, group);
    const auto property = [&](StringRef name, Metadata* value) {
      return MDNode::get(context_, {MDString::get(context_, name), value});
    };
    // Rows of threads are short.
    MDNode* loop = MDNode::getDistinct(
        context_, {nullptr, property("llvm.loop.parallel_accesses", group),
                   property("llvm.loop.interleave.count", ConstantAsMetadata::get(builder_.getInt32(1)))});
    loop->replaceOperandWith(0, loop);
    latch_->getTerminator()->setMetadata(LLVMContext::MD_loop, loop);
  }

  Function& phase_;
  LLVMContext& context_;
  BasicBlock* body_;
  Value* threads_;
  IRBuilder<> builder_;
  Value* block_ = nullptr;
  BasicBlock* latch_ = nullptr;
  BasicBlock* end_ = nullptr;
  DenseMap<std::uint64_t, Value*> fields_;  // Of abi::Thread, where the loop has them at hand.
};

}  // namespace

Value* load_phase_field(IRBuilderBase& builder, Type* type, Value* block, std::uint64_t offset) {
  return load_fixed(builder, type, block, offsetof(abi::Block, phase) + offset);
}

void loop_over_threads(Function& phase, const DenseMap<BasicBlock*, unsigned>& next_phases) {
  ThreadLoop(phase).build(next_phases);
}

}  // namespace warpsan::compiler
