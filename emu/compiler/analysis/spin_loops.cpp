#include "compiler/analysis/spin_loops.h"

namespace warpsan::compiler {
namespace {

// The instructions of a loop on which some of its values depend, through operands and through branches.
class Slice {
 public:
  Slice(const Loop& loop, const DominatorTree& dominators) : loop_(loop), dominators_(dominators) {}

  void add(Value* root) {
    std::size_t next = members.size();
    for (include(root); next < members.size(); ++next) {
      Instruction* member = members[next];
      for (Value* operand : member->operand_values()) include(operand);
      if (auto* phi = dyn_cast<PHINode>(member))
        for (BasicBlock* from : phi->blocks())
          include_way_to(from, dominators_.getNode(phi->getParent())->getIDom()->getBlock());
    }
  }

  // Adds the branches that decide whether the loop is left here.
  void add_exit(BasicBlock* exiting) {
    add(exiting->getTerminator());
    for (const DomTreeNode* node = dominators_.getNode(exiting);
         !dominators_.dominates(node->getBlock(), loop_.getLoopLatch()); node = node->getIDom())
      add(node->getIDom()->getBlock()->getTerminator());
  }

  SetVector<Instruction*> members;

 private:
  void include(Value* value) {
    if (auto* instruction = dyn_cast<Instruction>(value);
        instruction != nullptr && loop_.contains(instruction))
      members.insert(instruction);
  }

  // The branches between `top` and `block` choose among the values of a phi.
  void include_way_to(BasicBlock* block, const BasicBlock* top) {
    if (block == loop_.getLoopLatch() || !loop_.contains(block)) return;
    for (const DomTreeNode* node = dominators_.getNode(block);
         node != nullptr && loop_.contains(node->getBlock()); node = node->getIDom()) {
      include(node->getBlock()->getTerminator());
      if (node->getBlock() == top) return;
    }
  }

  const Loop& loop_;
  const DominatorTree& dominators_;
};

bool is_header_phi(const Value* value, const Loop& loop) {
  const auto* phi = dyn_cast<PHINode>(value);
  return phi != nullptr && phi->getParent() == loop.getHeader();
}

// Whether this is a variable of the loop whose next value is computed from its last.
bool counts(const Instruction& variable, const Loop& loop) {
  if (!is_header_phi(&variable, loop)) return false;
  SetVector<std::pair<const Value*, unsigned>> sources;  // With 1 for those that an operation takes.
  sources.insert({cast<PHINode>(variable).getIncomingValueForBlock(loop.getLoopLatch()), 0});
  for (unsigned n = 0; n < sources.size(); ++n) {
    const auto [source, computed] = sources[n];
    const auto* instruction = dyn_cast<Instruction>(source);
    if (instruction == nullptr || instruction == &variable || !loop.contains(instruction)) continue;
    for (const Value* operand : instruction->operand_values())
      sources.insert({operand, isa<PHINode>(instruction) ? computed : 1});
  }
  return sources.contains({&variable, 1});
}

Value* address_of(Instruction& read) {
  if (const auto marker = match<op::Marker>(&read)) return marker->address;
  const auto atomic = match<op::Atomic>(&read);
  return atomic ? atomic->address : getLoadStorePointerOperand(&read);
}

// Whether the read moves on in every iteration, as in a search.
bool walks(Instruction& read, const Loop& loop, const DominatorTree& dominators) {
  Slice address(loop, dominators);
  address.add(address_of(read));
  return any_of(address.members, [&](Instruction* member) {
    if (!is_header_phi(member, loop)) return false;
    const auto* step =
        dyn_cast<Instruction>(cast<PHINode>(member)->getIncomingValueForBlock(loop.getLoopLatch()));
    return isa_and_present<BinaryOperator, GetElementPtrInst>(step) && step->getOperand(0) == member &&
           isa<Constant>(step->getOperand(1));
  });
}

bool is_primitive(const Value* value) {
  return !value->getType()->isVoidTy() && rules_of(value) != nullptr && !is<op::Printf, op::Malloc>(value);
}

class LoopAnalysis {
 public:
  LoopAnalysis(Effects& effects, Loop& loop, const DominatorTree& dominators)
      : effects_(effects), loop_(loop), dominators_(dominators), exits_(loop, dominators) {
    SmallVector<BasicBlock*> exiting;
    loop.getExitingBlocks(exiting);
    for (BasicBlock* block : exiting) exits_.add_exit(block);
    for (BasicBlock* block : loop.blocks())
      for (Instruction& instruction : *block) body_.push_back(&instruction);
  }

  std::optional<SpinLoop> run() {
    Instruction* poll = find_polls();
    if (poll == nullptr) poll = find_other_wait();
    if (poll == nullptr) return std::nullopt;
    effects_.traits.add(abi::trait::spins);

    Slice all(loop_, dominators_);
    bool provable = true;
    for (Instruction* instruction : body_) {
      if (is<op::Sleep, op::Marker>(instruction)) continue;
      if (instruction->isTerminator() || instruction->mayHaveSideEffects()) all.add(instruction);
      provable &= !calls_device_code(*instruction) && !isa<MemTransferInst>(instruction) &&
                  memory_of(instruction).empty();
    }
    SpinLoop spin{&loop_, {}, provable, poll};
    for (Instruction* member : all.members) {
      const bool from_outside = isa<LoadInst>(member) || is_primitive(member) || is<op::Malloc>(member);
      if (!member->getType()->isVoidTy() && !member->use_empty() &&
          (from_outside || is_header_phi(member, loop_)))
        spin.state.push_back(member);
    }
    return spin;
  }

 private:
  [[nodiscard]] bool is_shared_load(const Instruction* instruction) const {
    const auto* load = dyn_cast<LoadInst>(instruction);
    return load != nullptr && !effects_.origins_of(load->getPointerOperand()).is_private();
  }

  // Marks the strong reads that decide when the loop ends, and returns one.
  Instruction* find_polls() {
    // One thread may poll, and tell the others through memory and a barrier.
    const bool relayed =
        any_of(exits_.members, [&](const Instruction* member) { return is_shared_load(member); }) &&
        any_of(body_, is<op::Barrier, op::WarpOperation>);
    Instruction* poll = nullptr;
    for (Instruction* instruction : relayed ? ArrayRef(body_) : exits_.members.getArrayRef()) {
      if (op::tests_barrier(instruction)) poll = instruction;
      Access* read = effects_.strong_read(instruction);
      if (read == nullptr || walks(*instruction, loop_, dominators_)) continue;
      read->flags |= abi::access::polls;
      poll = instruction;
    }
    if (poll != nullptr) mark_first_reads();
    return poll;
  }

  // In `v = *flag; while (!v) v = *flag;` the first read is spun on as well.
  void mark_first_reads() {
    SetVector<Value*> sources;
    for (Instruction* member : exits_.members)
      if (is_header_phi(member, loop_))
        sources.insert(cast<PHINode>(member)->getIncomingValueForBlock(loop_.getLoopPreheader()));
    for (unsigned n = 0; n < sources.size(); ++n) {
      if (Access* read = effects_.strong_read(sources[n]))
        read->flags |= abi::access::polls;
      else if (isa<CastInst, BinaryOperator, CmpInst, ExtractElementInst, ExtractValueInst>(sources[n]))
        sources.set_union(to_vector(cast<Instruction>(sources[n])->operand_values()));
    }
  }

  // A call that may poll, or a loop that counts nothing: it spins on plain memory, or never ends.
  Instruction* find_other_wait() {
    const auto opaque =
        find_if(exits_.members, [](const Instruction* member) { return calls_device_code(*member); });
    if (opaque != exits_.members.end()) return *opaque;
    if (any_of(exits_.members, [&](const Instruction* member) { return counts(*member, loop_); }))
      return nullptr;

    Instruction* wait = nullptr;
    for (Instruction* member : exits_.members) {
      if (!is_shared_load(member)) continue;
      Slice address(loop_, dominators_);
      address.add(member->getOperand(0));
      if (any_of(address.members, IsaPred<PHINode>)) return nullptr;
      wait = member;
      if (effects_.origins_of(member->getOperand(0)).may_be_global())
        effects_.traits.add(abi::trait::communicates);
    }
    const bool looks_at_nothing = none_of(exits_.members, [](const Instruction* member) {
      return isa<LoadInst, PHINode>(member) || is_primitive(member);
    });
    return looks_at_nothing ? loop_.getLoopLatch()->getTerminator() : wait;
  }

  Effects& effects_;
  Loop& loop_;
  const DominatorTree& dominators_;
  Slice exits_;
  std::vector<Instruction*> body_;
};

}  // namespace

std::vector<SpinLoop> find_spin_loops(Effects& effects, LoopInfo& loops, const DominatorTree& dominators) {
  std::vector<SpinLoop> spins;
  for (Loop* loop : loops.getLoopsInPreorder())
    if (std::optional<SpinLoop> spin = LoopAnalysis(effects, *loop, dominators).run())
      spins.push_back(std::move(*spin));
  return spins;
}

}  // namespace warpsan::compiler
