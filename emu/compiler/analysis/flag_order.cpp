#include "compiler/analysis/flag_order.h"

namespace warpsan::compiler {
namespace {

namespace access = abi::access;

using Instructions = DenseSet<const Instruction*>;

enum class Direction : bool { backwards, forwards };

// All that can run before, or after, an instruction for which `is_start` holds, and those themselves.
Instructions reachable(Function& function, Direction direction, function_ref<bool(Instruction&)> is_start) {
  const bool forwards = direction == Direction::forwards;
  Instructions found;
  std::vector<const Instruction*> pending;
  for (Instruction& instruction : instructions(function))
    if (is_start(instruction)) pending.push_back(&instruction);
  while (!pending.empty()) {
    const Instruction* at = pending.back();
    pending.pop_back();
    if (!found.insert(at).second) continue;
    if (const Instruction* next = forwards ? at->getNextNode() : at->getPrevNode())
      pending.push_back(next);
    else if (forwards)
      for (const BasicBlock* block : successors(at->getParent())) pending.push_back(&block->front());
    else
      for (const BasicBlock* block : predecessors(at->getParent())) pending.push_back(&block->back());
  }
  return found;
}

// Whether it can order this thread with one that takes another path through the kernel.
bool joins_other_paths(const Instruction& instruction) {
  if (const auto barrier = match<op::Barrier>(&instruction))
    return barrier->threads.if_constant() != 0U || barrier->alignment.if_constant() != Alignment::aligned;
  const auto meeting = match<op::WarpOperation>(&instruction);
  return (meeting && meeting->op.if_constant() == WarpOp::sync) || !memory_of(&instruction).empty() ||
         is<op::Mbarrier, op::ClusterBarrier>(&instruction);
}

}  // namespace

void find_accesses_outside_flags(Effects& kernel) {
  if (kernel.traits.has(abi::trait::deep_stack | abi::trait::launches)) return;
  const auto has = [&](Instruction& instruction, std::uint32_t any_of) {
    const auto* const found = kernel.accesses.find(dyn_cast<CallInst>(&instruction));
    return found != kernel.accesses.end() && (found->second.flags & any_of) != 0;
  };
  if (none_of(kernel.accesses, [&](const auto& each) { return has(*each.first, access::strong); })) return;

  const auto covered = [&](Direction direction, std::uint32_t flag_access, std::uint32_t order) {
    const Instructions beside_flag = reachable(kernel.function, direction, [&](Instruction& each) {
      return has(each, access::strong) && has(each, flag_access);
    });
    return reachable(kernel.function, direction, [&](Instruction& each) {
      return has(each, order) || joins_other_paths(each) ||
             (is<op::Fence>(&each) && beside_flag.contains(&each));
    });
  };
  const Instructions released = covered(Direction::backwards, access::writes, access::releases);
  const Instructions acquired = covered(Direction::forwards, access::reads, access::acquires);
  for (auto& [instruction, each] : kernel.accesses) {
    if ((each.flags & access::strong) != 0 || !each.origins.may_be_global()) continue;
    if (!released.contains(instruction)) each.flags |= access::after_last_release;
    if (!acquired.contains(instruction)) each.flags |= access::before_first_acquire;
  }
}

}  // namespace warpsan::compiler
