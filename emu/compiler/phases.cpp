#include "compiler/phases.h"

#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/Local.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

#include "abi/primitives.h"
#include "abi/thread.h"
#include "compiler/phase_loop.h"
#include "compiler/uniformity.h"
#include "compiler/variables.h"

namespace warpsan::compiler {
namespace {

constexpr StringRef barrier_hook = "__warpsan_wait_at_barrier";
constexpr std::uint64_t most_frame_bytes = std::uint64_t{8} << 20;
// Code that several barriers lead to is compiled once for each.
constexpr unsigned most_growth = 3;
constexpr unsigned free_instructions = 2000;

bool needs_fibers(const CallInst& each) {
  const StringRef name = callee_name(&each);
  if (name != barrier_hook)
    return is_contained({"__warpsan_meet_warp", "__warpsan_converge", "__warpsan_exit_thread"}, name);
  return constant_of(each.getArgOperand(1)).value_or(UINT64_MAX) >= 16 ||
         constant_of(each.getArgOperand(2)) != 0 ||
         constant_of(each.getArgOperand(4)) != static_cast<std::uint64_t>(BarrierOp::sync);
}

// A failed assertion never returns. Letting it seem to rejoin the other path keeps that path uniform.
void rejoin_failures(Function& kernel) {
  for (UnreachableInst* end : instructions_of<UnreachableInst>(kernel)) {
    BasicBlock* failure = end->getParent();
    BasicBlock* from = failure->getSinglePredecessor();
    if (from == nullptr || succ_size(from) != 2) continue;
    BasicBlock* other =
        from->getTerminator()->getSuccessor(from->getTerminator()->getSuccessor(0) == failure ? 1 : 0);
    for (PHINode& phi : other->phis()) phi.addIncoming(phi.getIncomingValueForBlock(from), failure);
    ReplaceInstWithInst(end, BranchInst::Create(other));
  }
}

// Only fibers can tell one thread's local variables from another's.
bool publishes_local(const StoreInst* store) {
  return isa<AllocaInst>(getUnderlyingObject(store->getValueOperand())) &&
         !isa<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
}

bool stores_site(const Instruction& instruction) {
  const auto* store = dyn_cast<StoreInst>(&instruction);
  return store != nullptr &&
         getUnderlyingObject(store->getPointerOperand()) == instruction.getFunction()->getArg(0);
}

class Splitter {
 public:
  explicit Splitter(Function& kernel)
      : kernel_(kernel), entry_(kernel.getEntryBlock()), builder_(entry_.getTerminator()) {}

  Phases run() {
    rejoin_failures(kernel_);
    cut_at_barriers();
    DominatorTree dominators(kernel_);
    const LoopInfo loops(dominators);
    for (Loop* loop : loops) formLCSSARecursively(*loop, dominators, &loops, nullptr);
    const Uniformity uniformity(kernel_);
    if (!all_of(cuts_, [&](const Cut& cut) { return uniformity.is_reached_together(cut.before); }) ||
        grows_too_much())
      return {};

    builder_.SetInsertPoint(entry_.getFirstNonPHIOrDbgOrAlloca());
    block_ = builder_.CreateLoad(
        builder_.getPtrTy(),
        builder_.CreatePtrAdd(kernel_.getArg(0), builder_.getInt64(offsetof(abi::Thread, block))));
    linear_ = builder_.CreateZExt(
        builder_.CreateLoad(
            builder_.getInt32Ty(),
            builder_.CreatePtrAdd(kernel_.getArg(0), builder_.getInt64(offsetof(abi::Thread, linear)))),
        builder_.getInt64Ty());
    frames_ = load_phase_field(builder_, builder_.getPtrTy(), block_, offsetof(abi::PhaseState, frames));
    builder_.SetInsertPoint(entry_.getTerminator());
    find_kept_values(uniformity);
    if (!cuts_.empty()) move_locals_to_frames();
    keep_values();
    if (phases_.frame_bytes > most_frame_bytes) return {};
    for (std::size_t index = 0; index <= cuts_.size(); ++index) add_phase(index);
    return phases_;
  }

 private:
  struct Cut {
    BasicBlock* before;
    BasicBlock* after;
    std::uint64_t site;
  };

  struct Kept {
    bool uniform;
    std::vector<std::size_t> cuts;
  };

  void cut_at_barriers() {
    std::uint64_t site = 0;
    for (Instruction* instruction : instructions_of(kernel_)) {
      if (stores_site(*instruction)) {
        site = constant_of(cast<Instruction>(instruction->getOperand(0))->getOperand(1)).value_or(0);
        instruction->eraseFromParent();
      } else if (callee_name(instruction) == barrier_hook) {
        BasicBlock* before = instruction->getParent();
        cuts_.push_back({before, before->splitBasicBlock(instruction), site});
        instruction->replaceAllUsesWith(builder_.getInt32(0));
        instruction->eraseFromParent();
      }
    }
  }

  [[nodiscard]] bool grows_too_much() const {
    std::size_t size = 0;
    for (const Cut& start : cuts_) {
      df_iterator_default_set<BasicBlock*> seen;
      for (const Cut& other : cuts_)
        if (&other != &start) seen.insert(other.after);
      for (const BasicBlock* block : depth_first_ext(start.after, seen)) size += block->size();
    }
    return size > most_growth * kernel_.getInstructionCount() + free_instructions;
  }

  // Moves the value to the entry, which every phase runs, if all that it is made from can go there too.
  bool hoist(Value* value, int depth = 0) {
    auto* instruction = dyn_cast<Instruction>(value);
    if (instruction == nullptr || instruction->getParent() == &entry_) return true;
    if (depth > 12 || !is_repeatable(*instruction) ||
        !all_of(instruction->operand_values(), [&](Value* part) { return hoist(part, depth + 1); }))
      return false;
    instruction->moveBefore(builder_.GetInsertPoint());
    instruction->dropLocation();
    return true;
  }

  // The barriers at which the value is live.
  [[nodiscard]] std::vector<std::size_t> cuts_crossed_by(Instruction& value) const {
    df_iterator_default_set<BasicBlock*> live_in;
    live_in.insert(value.getParent());
    for (const Use& use : value.uses()) {
      auto* phi = dyn_cast<PHINode>(use.getUser());
      visit_predecessors(
          phi != nullptr ? phi->getIncomingBlock(use) : cast<Instruction>(use.getUser())->getParent(),
          live_in);
    }
    std::vector<std::size_t> crossed;
    for (std::size_t index = 0; index < cuts_.size(); ++index)
      if (cuts_[index].after != value.getParent() && live_in.contains(cuts_[index].after))
        crossed.push_back(index);
    return crossed;
  }

  void find_kept_values(const Uniformity& uniformity) {
    for (Instruction* value : instructions_of(kernel_)) {
      if (value->getParent() == &entry_ || !value->isUsedOutsideOfBlock(value->getParent())) continue;
      if (std::vector<std::size_t> cuts = cuts_crossed_by(*value); !cuts.empty() && !hoist(value))
        kept_.insert({value, {uniformity.is_uniform(value), std::move(cuts)}});
    }
  }

  // The running thread's element of a new array.
  Value* add_to_frames(std::uint64_t size, Align alignment) {
    size = alignTo(size, alignment);
    const std::uint64_t offset = alignTo(phases_.frame_bytes, std::max(alignment, Align(64)));
    // Arrays a page apart would fight over cache sets.
    phases_.frame_bytes = offset + size * abi::max_block_threads + 64;
    return builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), size),
                              builder_.CreatePtrAdd(frames_, builder_.getInt64(offset)), linear_);
  }

  // A local that lives within one basic block, such as printf's arguments, can stay on the stack.
  static bool is_short_lived(Instruction& address, const BasicBlock*& home) {
    return all_of(address.users(), [&](User* each) {
      auto& user = *cast<Instruction>(each);
      if (home == nullptr) home = user.getParent();
      const bool escapes = isa<StoreInst>(user) && user.getOperand(0) == &address;
      const bool derives = !isa<LoadInst, CallInst, StoreInst>(user);
      return user.getParent() == home && !escapes && !isa<PHINode>(user) &&
             (!derives || is_short_lived(user, home));
    });
  }

  void move_locals_to_frames() {
    for (AllocaInst* local : instructions_of<AllocaInst>(kernel_)) {
      for (User* user : make_early_inc_range(local->users()))
        if (isa<LifetimeIntrinsic>(user)) cast<Instruction>(user)->eraseFromParent();
      if (const BasicBlock* home = nullptr; is_short_lived(*local, home) && home != &entry_) continue;
      // Other values of the entry may use it.
      const IRBuilderBase::InsertPointGuard guard(builder_);
      builder_.SetInsertPoint(cast<Instruction>(frames_)->getNextNode());
      local->replaceAllUsesWith(add_to_frames(*size_of_object(*local), local->getAlign()));
      local->eraseFromParent();
    }
  }

  void keep_values() {
    for (auto& [value, kept] : kept_) {
      Type* type = value->getType();
      const DataLayout& layout = kernel_.getDataLayout();
      Value* from = nullptr;
      Value* to = nullptr;
      if (kept.uniform) {
        const std::uint64_t offset = alignTo(phases_.uniform_bytes, layout.getABITypeAlign(type));
        phases_.uniform_bytes = offset + layout.getTypeAllocSize(type);
        from = call(builder_, uniform_input, builder_.getPtrTy(), {builder_.getInt64(offset)});
        to = call(builder_, uniform_output, builder_.getPtrTy(), {builder_.getInt64(offset)});
      } else {
        from = to = add_to_frames(layout.getTypeAllocSize(type), layout.getABITypeAlign(type));
      }
      // Through a local variable, which is promoted again within each phase.
      AllocaInst* slot = DemoteRegToStack(*value);
      for (const std::size_t index : kept.cuts) {
        IRBuilder<> before(cuts_[index].before->getTerminator());
        before.CreateStore(before.CreateLoad(type, slot), to);
        IRBuilder<> after(&*cuts_[index].after->begin());
        after.CreateStore(after.CreateLoad(type, from), slot);
      }
    }
  }

  void add_phase(std::size_t index) {
    ValueToValueMapTy copies;
    Function& phase = *CloneFunction(&kernel_, copies);
    const auto copy_of = [&](BasicBlock* block) { return cast<BasicBlock>(copies[block]); };
    DenseMap<BasicBlock*, unsigned> next_phases;
    for (std::size_t other = 0; other < cuts_.size(); ++other) {
      BasicBlock* end = copy_of(cuts_[other].before);
      ReplaceInstWithInst(end->getTerminator(), ReturnInst::Create(phase.getContext()));
      next_phases[end] = other + 1;
    }
    if (index > 0) phase.getEntryBlock().getTerminator()->setSuccessor(0, copy_of(cuts_[index - 1].after));
    EliminateUnreachableBlocks(phase);
    loop_over_threads(phase, next_phases);
    phases_.list.push_back({&phase, index > 0 ? cuts_[index - 1].site : 0});
  }

  Function& kernel_;
  BasicBlock& entry_;
  IRBuilder<> builder_;
  Value* block_ = nullptr;
  Value* linear_ = nullptr;
  Value* frames_ = nullptr;
  std::vector<Cut> cuts_;
  MapVector<Instruction*, Kept> kept_;
  Phases phases_;
};

}  // namespace

Phases split_into_phases(Function& kernel, std::uint64_t traits) {
  const std::vector<CallInst*> calls = instructions_of<CallInst>(kernel);
  if ((traits & (abi::trait::communicates | abi::trait::spins | abi::trait::deep_stack)) != 0 ||
      any_of(calls, [](const CallInst* each) { return needs_fibers(*each); }) ||
      any_of(instructions_of<StoreInst>(kernel), publishes_local))
    return {};

  ValueToValueMapTy copies;
  Function* copy = CloneFunction(&kernel, copies);
  copy->setLinkage(GlobalValue::InternalLinkage);
  Phases phases = Splitter(*copy).run();
  copy->eraseFromParent();

  // The kernel itself now runs only as a reference, so it should be quick to compile rather than to run.
  for (CallInst* each : calls)
    if (!phases.list.empty() &&
        is_contained({"__warpsan_inline_shared", "__warpsan_inline_region"}, callee_name(each)))
      each->setIsNoInline();
  return phases;
}

}  // namespace warpsan::compiler
