#include "compiler/instrument/values/suspects.h"

#include <llvm/Analysis/PostDominators.h>

#include "compiler/analysis/effects.h"
#include "compiler/ir/operations.h"

namespace warpsan::compiler {
namespace {

constexpr std::size_t most_blocks_in_choice = 16;

bool only_computes(const Instruction& instruction) {
  return !instruction.mayHaveSideEffects() || is<op::Return>(&instruction) ||
         (callee_name(&instruction).starts_with("__nv_") && !is_math_on_memory(instruction));
}

BasicBlock* find_end_of_choice(BasicBlock& start, const PostDominatorTree& tree) {
  const DomTreeNode* node = tree.getNode(&start);
  BasicBlock* end = node != nullptr && node->getIDom() != nullptr ? node->getIDom()->getBlock() : nullptr;
  SetVector<BasicBlock*> between(succ_begin(&start), succ_end(&start));
  for (unsigned n = 0; end != nullptr && n < between.size(); ++n) {
    if (between[n] == end) continue;
    if (between[n] == &start || n > most_blocks_in_choice || !all_of(*between[n], only_computes))
      return nullptr;
    between.insert(succ_begin(between[n]), succ_end(between[n]));
  }
  return end;
}

}  // namespace

const CallInst& fragments_for(const Instruction& take) {
  const Instruction* each = &take;
  while (!is<op::GiveFragments>(each))
    each = each->getPrevNode() != nullptr ? each->getPrevNode()
                                          : (*pred_begin(each->getParent()))->getTerminator();
  return *cast<CallInst>(each);
}

Suspects::Suspects(Function& function, const Homes& homes, bool is_kernel, bool follows_loads)
    : homes_(homes), follows_loads_(follows_loads), stack_is_suspect_(follows_loads || !is_kernel) {
  for (const Argument& argument : function.args())
    if (!is_kernel && !argument.hasByValAttr()) values_.insert(&argument);
  const PostDominatorTree tree(function);
  const ReversePostOrderTraversal<Function*> order(&function);
  for (bool grew = true; std::exchange(grew, false);)
    for (BasicBlock* block : order)
      for (const Instruction& each : *block) {
        grew |= note_write(each);
        if (contains(&each) || !is_suspect(each)) continue;
        values_.insert(&each);
        grew = true;
        if (BasicBlock* end = isa<BranchInst, SwitchInst>(each) ? find_end_of_choice(*block, tree) : nullptr)
          ends_.insert(choices_[&each] = end);
      }
}

bool Suspects::may_hold(const Value* pointer) const {
  const Home home = homes_.of(pointer);
  return home == Home::twin
             ? twins_.contains(Homes::local_at(pointer))
             : (home == Home::stack && stack_is_suspect_) || (home == Home::memory && follows_loads_);
}

bool Suspects::is_suspect(const Instruction& instruction) const {
  const auto has_suspect = [&](const User& user) {
    return any_of(user.operand_values(), [&](const Value* operand) { return contains(operand); });
  };
  if (isa<BranchInst, SwitchInst>(instruction)) return has_suspect(instruction);
  if (instruction.getType()->isVoidTy() || isa<AllocaInst>(instruction)) return false;
  if (const auto* load = dyn_cast<LoadInst>(&instruction))
    return !load->hasMetadata(LLVMContext::MD_invariant_load) && may_hold(load->getPointerOperand());
  if (const auto atomic = match<op::CheckedAtomic>(&instruction))
    return !atomic->access.has(abi::access::widened) && may_hold(atomic->access.address);
  if (const auto meeting = match<op::Meeting>(&instruction)) return contains(meeting->operation.value);
  if (is<op::TakeFragment>(&instruction)) return has_suspect(fragments_for(instruction));
  if (is<op::Unset>(&instruction)) return !instruction.use_empty();
  if (calls_device_code(instruction)) return true;
  if (rules_of(&instruction) != nullptr || is_math_on_memory(instruction)) return false;
  if (const auto* part = dyn_cast<ExtractValueInst>(&instruction);
      part != nullptr && is<op::Meeting>(part->getOperand(0)))
    return part->getIndices()[0] == 0 && has_suspect(*part);
  return has_suspect(instruction) || (isa<PHINode>(instruction) && ends_choice(instruction.getParent()));
}

// Returns whether more memory has become suspect.
bool Suspects::note_write(const Instruction& instruction) {
  const Value* target = nullptr;
  if (const auto* store = dyn_cast<StoreInst>(&instruction);
      store != nullptr && contains(store->getValueOperand()))
    target = store->getPointerOperand();
  if (const auto* fill = dyn_cast<MemSetInst>(&instruction); fill != nullptr && contains(fill->getValue()))
    target = fill->getRawDest();
  if (const auto* copy = dyn_cast<MemTransferInst>(&instruction);
      copy != nullptr && may_hold(copy->getRawSource()))
    target = copy->getRawDest();
  if (target == nullptr) return calls_device_code(instruction) && !std::exchange(stack_is_suspect_, true);
  const Home home = homes_.of(target);
  if (home == Home::twin) return twins_.insert(Homes::local_at(target)).second;
  return (home == Home::stack || home == Home::memory) && !std::exchange(stack_is_suspect_, true);
}

}  // namespace warpsan::compiler
