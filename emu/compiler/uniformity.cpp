#include "compiler/uniformity.h"

#include <llvm/Analysis/PostDominators.h>

#include "abi/thread.h"

namespace warpsan::compiler {
namespace {

std::optional<std::uint64_t> offset_from_argument(const Value& value, unsigned argument) {
  const auto* load = dyn_cast<LoadInst>(&value);
  if (load == nullptr) return std::nullopt;
  APInt offset(64, 0);
  const Value* base =
      load->getPointerOperand()->stripAndAccumulateConstantOffsets(load->getDataLayout(), offset, true);
  return base == load->getFunction()->getArg(argument) ? std::optional(offset.getZExtValue()) : std::nullopt;
}

// A load from memory that threads can write is taken to vary: in a racy program it does.
bool is_source_of_variation(const Instruction& instruction) {
  if (const std::optional<std::uint64_t> field = thread_field_of(instruction))
    return field != offsetof(abi::Thread, block);
  return !isa<PHINode>(instruction) && !instruction.isTerminator() && !is_repeatable(instruction) &&
         !isa<BinaryOperator>(instruction);
}

}  // namespace

std::optional<std::uint64_t> thread_field_of(const Value& value) { return offset_from_argument(value, 0); }

bool is_repeatable(const Instruction& instruction) {
  if (isa<LoadInst>(instruction))
    return instruction.hasMetadata(LLVMContext::MD_invariant_load) || offset_from_argument(instruction, 1);
  if (callee_name(&instruction) == "__warpsan_find_region") return true;
  return !isa<AllocaInst, PHINode>(instruction) && !instruction.mayReadOrWriteMemory() &&
         isSafeToSpeculativelyExecute(&instruction);
}

Uniformity::Uniformity(Function& kernel) {
  const PostDominatorTree post_dominators(kernel);
  std::vector<const Instruction*> pending;
  const auto add = [&](const Instruction& instruction) {
    if (varying_.insert(&instruction).second) pending.push_back(&instruction);
  };
  for (const Instruction& instruction : instructions(kernel))
    if (is_source_of_variation(instruction)) add(instruction);

  while (!pending.empty()) {
    const Instruction& instruction = *pending.back();
    pending.pop_back();
    for (const User* user : instruction.users()) add(*cast<Instruction>(user));
    if (!instruction.isTerminator() || instruction.getNumSuccessors() < 2) continue;

    // Threads part here, and are together again where all paths meet. Which path each took shows in the phis.
    BasicBlock* join = post_dominators.getNode(instruction.getParent())->getIDom()->getBlock();
    df_iterator_default_set<const BasicBlock*> seen;
    if (join != nullptr) {
      seen.insert(join);
      for (const PHINode& phi : join->phis()) add(phi);
    }
    for (const BasicBlock* next : successors(&instruction))
      for (const BasicBlock* block : depth_first_ext(next, seen)) {
        divergent_.insert(block);
        for (const PHINode& phi : block->phis()) add(phi);
      }
  }
}

}  // namespace warpsan::compiler
